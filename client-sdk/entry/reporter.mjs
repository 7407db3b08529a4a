// ESM sees a CommonJS module's exports as its default export, so the class has to be unwrapped.
import reporter from './reporter.js';

export default reporter.default;
