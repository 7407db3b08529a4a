// A package manager may install a git URL without running its build script, which leaves no dist folder.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

if (!existsSync(join(__dirname, '../dist'))) {
  throw new Error(
    '@decision-broker/playwright was installed without being built: the package manager did not run its build script. ' +
      'In a clone of decision-broker, run `make packages`, then install the files in its packages folder instead. ' +
      'Without Rust, run `npm ci && npm pack` there, and install that tarball.',
  );
}
