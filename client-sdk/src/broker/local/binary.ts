/** Where this machine has the broker's binary. */
import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';

const NAME = 'decision-broker';
export const PLATFORM_PACKAGE = `@decision-broker/cli-${process.platform}-${process.arch}`;

/** This package's own `decision-broker` command, which `npx` puts on PATH, only looks for the binary too. */
const LAUNCHER = 'broker-cli.js';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile() && basename(realpathSync(path)) !== LAUNCHER;
  } catch {
    return false;
  }
}

/** The package's comes first, as it is of the client's own version. */
export function findBinary(project: string, suits: (path: string) => boolean = () => true): string | undefined {
  try {
    return require.resolve(`${PLATFORM_PACKAGE}/bin/${NAME}`, { paths: [__dirname, project] });
  } catch {
    const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
    return folders.map((folder) => resolve(folder, NAME)).find((path) => isProgram(path) && suits(path));
  }
}
