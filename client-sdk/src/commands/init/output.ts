/** What `init` prints. `git apply` takes all of it, since no line after the diff looks like a part of one. */
import { counted } from '../../util/text.js';
import { scrub } from '../../masking/outgoing.js';
import { forShell } from '../shell.js';
import type { Draft } from './draft.js';
import type { InitOptions } from './options.js';
import type { SpecCount } from './specs.js';
import type { SuiteState } from './suites.js';

const MAX_NOTES = 50;
const MAX_PLACES = 10;
const MAX_SUITES = 50;

export interface InitResult extends SpecCount, SuiteState {
  diff: string;
  /** How many files are edited or created. */
  changed: number;
  notes: Draft['notes'];
}

function firstOf(items: string[], limit: number): string[] {
  return items.length > limit ? [...items.slice(0, limit), `and ${items.length - limit} more`] : items;
}

export function render({ write, paths }: InitOptions, result: InitResult): string {
  const { diff, changed, specs, reached, versions } = result;
  const notes = Array.from(
    result.notes,
    ([sentence, places]) => `Note: ${firstOf([...places], MAX_PLACES).join(', ')}: ${scrub(sentence)}.`,
  );
  const isPending = changed > 0 && !write;
  const files = counted(changed, 'file');
  const done =
    changed === 0 ? 'Nothing to change.' : isPending ? `${files} to change; none was written.` : `Wrote ${files}.`;
  const reach = `${reached.length} of ${counted(specs.length, 'file')} with tests ${isPending ? 'would use' : 'use'} our \`test\`.`;
  const again = ['npx decision-broker-playwright init', ...paths.map(forShell), '--write'].join(' ');
  const blocks = [
    firstOf(versions, MAX_SUITES),
    firstOf(notes, MAX_NOTES),
    [`${done} ${reach}`, `Next: ${isPending ? again : result.next}`],
  ];
  const text = blocks.flatMap((lines) => (lines.length > 0 ? [`${lines.join('\n')}\n`] : []));
  return [...(diff ? [diff] : []), ...text].join('\n');
}
