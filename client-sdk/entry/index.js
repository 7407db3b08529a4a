// Without these names, `import { test, expect }` of an unbuilt package would fail before it could say why.
exports.test = exports.expect = undefined;
require('./built.js');
module.exports = require('../dist/index.js');
