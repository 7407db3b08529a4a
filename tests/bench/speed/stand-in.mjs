/** The Jev stand-in as a child process. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { solutionFor } from '../../scenarios/solutions.mjs';
import { firstOption, rateLimit, startJev } from '../../stand-ins/jev.mjs';
import { exact } from '../../stand-ins/solver.mjs';
import { judge } from '../../support/flow.mjs';

const { knows, delay = 0, isLimited } = JSON.parse(process.argv[2]);
process.on('disconnect', () => process.exit());

if (knows === 'one answer') {
  // It checks nothing, since any time that it took would flatter the ratio.
  const answer = { model: 'jev-1.14.0', answers: { q: { type: 'noul', noul: 0.5 } } };
  const reply = JSON.stringify({ ...answer, usage: { input_tokens: 300, output_tokens: 1 } });
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.setHeader('content-type', 'application/json').end(reply)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  process.send(`http://127.0.0.1:${server.address().port}`);
} else {
  const jev = await startJev({ flow: judge, scenarios: exact(solutionFor), nothing: firstOption }[knows]);
  Object.assign(jev, { delay }, isLimited && { onRequest: rateLimit() });
  process.on('message', () =>
    process.send({
      tokens: jev.bill,
      refused: jev.requests.filter((it) => it.status === 429).length,
      bodies: jev.requests.slice(0, 7).map((it) => it.raw),
    }),
  );
  process.send(jev.url);
}
