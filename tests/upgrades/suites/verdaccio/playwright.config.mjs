import { configFor } from '../../harness/config.mjs';

export default await configFor('verdaccio');
