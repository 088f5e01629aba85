// A relay for 1.21.4 that parses and writes every packet, as tools built on minecraft-protocol do.
//
//   node relay.js LISTEN_ADDRESS SERVER_ADDRESS
'use strict'

const net = require('node:net')
const { Client } = require('minecraft-protocol')

const [listen, target] = process.argv.slice(2).map(address => ({ host: address.split(':')[0], port: Number(address.split(':')[1]), noDelay: true }))
/** @type {Record<string, string>} The state that follows each of the client's packets. */
const next = { set_protocol: 'login', login_acknowledged: 'configuration', finish_configuration: 'play' }

net.createServer({ noDelay: true }, socket => {
  const player = new Client(true, '1.21.4')
  const server = new Client(false, '1.21.4')
  player.setSocket(socket)
  server.setSocket(net.connect(target))
  player.on('packet', (/** @type {object} */ data, /** @type {{name: string}} */ { name }) => {
    server.write(name, data)
    if (next[name]) player.state = server.state = next[name]
  })
  server.on('packet', (/** @type {object} */ data, /** @type {{name: string}} */ { name }) => player.write(name, data))
}).listen(listen)
