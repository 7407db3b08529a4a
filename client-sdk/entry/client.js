// Without this name, `import { BrokerClient }` of an unbuilt package would fail before it could say why.
exports.BrokerClient = undefined;
require('./built.js');
module.exports = require('../dist/client.js');
