// Joins a served recording and prints the first messages that it gets.
//
//   node listen.js ws|socket.io URL COUNT
'use strict'

const { Manager } = require('socket.io-client')
const WebSocket = require('ws')

const [library, url, count] = process.argv.slice(2)
const got = []

/**
 * @param {string} message
 * @returns {void}
 */
function take (message) {
  if (got.push(message) === Number(count)) console.log(JSON.stringify({ got }))
}

if (library === 'ws') {
  const socket = new WebSocket(url, ['other', 'game'])
  socket.on('open', () => take(`open ${socket.protocol}`))
  socket.on('message', (/** @type {Buffer} */ data, /** @type {boolean} */ binary) => take(binary ? `binary ${data.toString('hex')}` : `text ${data}`))
} else {
  const manager = new Manager(url, { transports: ['websocket'], reconnection: false })
  for (const namespace of ['/', '/game']) {
    manager.socket(namespace).onAny((/** @type {string} */ event) => take(`${namespace} ${event}`))
  }
}
process.stdin.on('end', () => process.exit()).resume()
