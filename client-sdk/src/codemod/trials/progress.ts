import { scrub } from '../../masking/outgoing.js';

let speaker = 'fix';

export function speakAs(command: string): void {
  speaker = command;
}

/** Progress goes to stderr, so that stdout holds only the result. */
export function say(line: string): void {
  console.error(`${speaker}: ${scrub(line)}`);
}
