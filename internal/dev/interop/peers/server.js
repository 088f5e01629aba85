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

// flying-squid gives players no entity type. From 1.20.2 they spawn as any
// other entity does, so they would go out as type 0: an allay or a boat.
server.on('newPlayer', (/** @type {{entityType: ?number}} */ player) => {
  if (server.registry.version['>=']('1.20.2')) player.entityType = server.registry.entitiesByName.player.id
})
server.on('error', (/** @type {Error} */ error) => {
  console.error(error)
  process.exit(1)
})
server.on('ready', () => console.log(JSON.stringify({ address: `${host}:${server.listeningPort}` })))
process.stdin.on('end', () => process.exit()).resume()
