'use strict'

// Answers each "move" with events of several kinds, and serves a page that plays. The argument "msgpack" picks that parser.
const { Server } = require('socket.io')

const page = `<script src="/socket.io/socket.io.js"></script><script>
  const socket = io('/game', { auth: { token: 'planted' } }), got = []
  socket.onAny((event, ...args) => { if (event === 'state') got.push({ event, args }) })
  socket.io.engine.on('upgrade', () => socket.emit('move', 1, () => { window.played = { id: socket.id, got } }))
</script>`
const web = require('node:http').createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(page))
const io = new Server(web, process.argv[2] === 'msgpack' ? { parser: require('socket.io-msgpack-parser') } : {})
for (const name of ['/', '/game']) {
  io.of(name).use((socket, next) => next(socket.handshake.auth.token === 'planted' ? undefined : new Error('wrong token')))
  io.of(name).on('connection', socket => {
    socket.emit('hello', 'long enough to be compressed, né? '.repeat(100))
    socket.on('move', (n, done) => {
      socket.emit('state', { players: [{ id: socket.id, x: n / 3, y: -n }] }, null, true)
      socket.emit('blob', { first: Buffer.from([n, 0x1e, 255]) }, [Buffer.from('second')])
      socket.emit('bare')
      done()
    })
  })
}
web.listen(0, '127.0.0.1', () => console.log(JSON.stringify({ address: `127.0.0.1:${web.address().port}` })))
process.stdin.on('end', () => process.exit()).resume()
