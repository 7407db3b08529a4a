// ESM sees a CommonJS module's exports as its default export, so the class has to be unwrapped.
import reporter from './index.js';

export type { ReporterOptions } from './index.js';
export default reporter.default;
