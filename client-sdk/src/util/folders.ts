/** Questions about paths. */
import { dirname, sep } from 'node:path';

export function isWithin(file: string, place: string): boolean {
  return file === place || file.startsWith(place.endsWith(sep) ? place : place + sep);
}

/** From the folder itself up to `top`, or to the file system's root. */
export function foldersAbove(folder: string, top?: string): string[] {
  return folder === top || dirname(folder) === folder ? [folder] : [folder, ...foldersAbove(dirname(folder), top)];
}
