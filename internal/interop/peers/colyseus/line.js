'use strict'

const { createRequire } = require('node:module')
const path = require('node:path')

// Returns a require that loads the packages of one line of Colyseus, such as "0.16".
module.exports = line => createRequire(path.join(__dirname, line, 'package.json'))
