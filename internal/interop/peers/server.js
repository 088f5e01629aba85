// Runs flying-squid on a free loopback port until standard input closes.
//
//   node server.js RELEASE
//
// Prints {"address": "127.0.0.1:PORT"} once players can join.
'use strict'

const { createMCServer } = require('flying-squid')
const defaults = require('flying-squid/config/default-settings.json')

const host = '127.0.0.1'

const server = createMCServer({
  ...defaults,
  version: process.argv[2],
  host,
  port: 0,
  'online-mode': false,
  logging: false,
  worldFolder: undefined, // the world stays in memory
  generation: { name: 'superflat', options: {} },
  'view-distance': 3,
  kickTimeout: 60_000 // a bot on a busy machine answers slowly
})

server.on('error', (/** @type {Error} */ error) => {
  console.error(error)
  process.exit(1)
})
server.on('ready', () => console.log(JSON.stringify({ address: `${host}:${server.listeningPort}` })))
process.stdin.on('end', () => process.exit()).resume()
