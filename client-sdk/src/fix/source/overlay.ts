/** Makes a trial's processes read edited text in the place of some files. Node's loaders and Playwright's all go through `fs`. */
import fs from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Names a JSON file of texts by their paths. */
export const OVERLAY_VARIABLE = 'DECISION_BROKER_OVERLAY';

const SIGHTINGS = join(dirname(dirname(__dirname)), 'sightings') + sep;

type Options = BufferEncoding | { encoding?: BufferEncoding | null } | null;
type Read = (path: unknown, options?: Options) => unknown;

/** A step's sighting is found by a hash of its line as it was, so the code that makes that hash reads the real file. */
function isCalledBySightings(read: Read): boolean {
  const trace: { stack?: string } = {};
  Error.captureStackTrace(trace, read);
  return trace.stack?.split('\n')[1]?.includes(SIGHTINGS) ?? false;
}

export function installOverlay(overlay: string): void {
  const texts = new Map(Object.entries(JSON.parse(fs.readFileSync(overlay, 'utf8')) as Record<string, string>));
  const edited = (path: unknown, options?: Options): string | Buffer | undefined => {
    const file = path instanceof URL && path.protocol === 'file:' ? fileURLToPath(path) : path;
    const text = typeof file === 'string' ? texts.get(resolve(file)) : undefined;
    if (text === undefined) return undefined;
    const encoding = typeof options === 'string' ? options : options?.encoding;
    return encoding ? Buffer.from(text).toString(encoding) : Buffer.from(text);
  };

  const readNow = fs.readFileSync as Read;
  const readLater = fs.promises.readFile as Read;
  const readFileSync: Read = (path, options) => {
    const content = edited(path, options);
    return content === undefined || isCalledBySightings(readFileSync) ? readNow(path, options) : content;
  };
  const readFile: Read = async (path, options) => edited(path, options) ?? readLater(path, options);
  Object.assign(fs, { readFileSync });
  Object.assign(fs.promises, { readFile });
}
