/**
 * Makes a trial's processes read edited text in the place of some files. Playwright has no hook for a file's source, but
 * its loaders and Node's all read it through `fs`. Whoever reads a file by its path gets the same text.
 */
import fs from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Names a JSON file of texts by their paths. */
export const OVERLAY_VARIABLE = 'DECISION_BROKER_OVERLAY';

type EncodingOptions = BufferEncoding | { encoding?: BufferEncoding | null } | null;
type Read = (path: unknown, options?: EncodingOptions) => unknown;

/** The file as it is on disk, also in a trial that has edited it. */
export function readUnedited(file: string): string {
  const descriptor = fs.openSync(file, 'r');
  try {
    return fs.readFileSync(descriptor, 'utf8');
  } finally {
    fs.closeSync(descriptor);
  }
}

export function installOverlay(overlay: string): void {
  const texts = new Map(Object.entries(JSON.parse(fs.readFileSync(overlay, 'utf8')) as Record<string, string>));
  const edited = (path: unknown, options?: EncodingOptions): string | Buffer | undefined => {
    const file = path instanceof URL && path.protocol === 'file:' ? fileURLToPath(path) : path;
    const text = typeof file === 'string' ? texts.get(resolve(file)) : undefined;
    if (text === undefined) return undefined;
    const encoding = typeof options === 'string' ? options : options?.encoding;
    return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text);
  };

  const readNow = fs.readFileSync as Read;
  const readLater = fs.promises.readFile as Read;
  const readFileSync: Read = (path, options) => edited(path, options) ?? readNow(path, options);
  const readFile: Read = async (path, options) => edited(path, options) ?? readLater(path, options);
  Object.assign(fs, { readFileSync });
  Object.assign(fs.promises, { readFile });
}
