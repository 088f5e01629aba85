'use strict'

// Plays in two namespaces and prints the events that it got. Arguments: the URL, the parser and the transports.
const { once } = require('node:events')
const { Manager } = require('socket.io-client')

const [url, parser, ...transports] = process.argv.slice(2)
const manager = new Manager(url, { transports, reconnection: false, ...parser === 'msgpack' && { parser: require('socket.io-msgpack-parser') } })
const upgraded = transports.length > 1 && once(manager.engine, 'upgrade')
const got = []
const sockets = ['/', '/game'].map(namespace => {
  const socket = manager.socket(namespace, { auth: { token: 'planted' } })
  return socket.onAny((event, ...args) => got.push({ namespace, socket: socket.id, event, args }))
})

function base64 (key, value) {
  const raw = this[key]
  return Buffer.isBuffer(raw) || raw instanceof ArrayBuffer ? Buffer.from(raw).toString('base64') : value
}

async function play () {
  for (let n = 0; n < 6; n++) {
    if (n === 3) await upgraded
    for (const socket of sockets) await socket.emitWithAck('move', n)
  }
  console.log(JSON.stringify({ got }, base64))
  sockets.forEach(socket => socket.disconnect())
}
play()
process.stdin.on('end', () => process.exit(1)).resume().unref()
