import reporter from '../dist/reporter/index.js';

export type { ReporterOptions } from '../dist/reporter/index.js';
declare const unwrapped: typeof reporter.default;
export default unwrapped;
