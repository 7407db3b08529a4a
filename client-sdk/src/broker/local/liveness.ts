/** Whether a process or a port is still there. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { orNothing } from '../../util/errors.js';

const CONNECT_MS = 2000;

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A process that has ended takes signals until its parent collects it.
    return !/\) Z [^)]*$/.test(orNothing(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '');
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Unlike gRPC, which tries again until its deadline, this takes a refusal for an answer. */
export async function isListening(url: string): Promise<boolean> {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
