'use strict'

const { createRequire } = require('node:module')
const path = require('node:path')

// Returns a require that loads the packages of one line of Colyseus, such as "0.16".
// The latest line's CommonJS builds garble a room with inputs, so 0.18 is loaded as ES modules.
module.exports = line => line === '0.18'
  ? name => require('./0.18/packages.mjs').default[name]
  : createRequire(path.join(__dirname, line, 'package.json'))
