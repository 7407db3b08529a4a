import { configFor } from '../../harness/config.mjs';

export default await configFor('node-red');
