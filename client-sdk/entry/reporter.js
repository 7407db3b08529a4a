require('./built.js');
module.exports = require('../dist/reporter/index.js');
