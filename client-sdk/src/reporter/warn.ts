import { scrub } from '../masking/outgoing.js';

export function warn(problem: unknown): void {
  console.warn(`decision-broker: ${scrub(problem instanceof Error ? problem.message : String(problem))}`);
}
