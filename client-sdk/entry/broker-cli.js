#!/usr/bin/env node
require('./built.js');
require('../dist/broker-cli.js');
