'use strict'

// Echoes every message, and closes with code 4001 on "bye".
const { WebSocketServer } = require('ws')

const server = new WebSocketServer({
  host: '127.0.0.1',
  port: 0,
  perMessageDeflate: true,
  handleProtocols: offered => offered.has('game') && 'game'
}, () => console.log(JSON.stringify({ address: `127.0.0.1:${server.address().port}` })))

server.on('connection', (socket, { url, headers }) => {
  socket.on('message', (data, binary) => {
    if (data.length === 3 && String(data) === 'bye') socket.ping('last')
    else socket.send(data, { binary })
  })
  socket.on('pong', data => socket.close(4001, `after ${data}`))
  socket.on('close', code => console.log(JSON.stringify({ url, cookie: headers.cookie, code })))
})
process.stdin.on('end', () => process.exit()).resume()
