'use strict'

// Socket.IO 2. With no arguments, a server that echoes each "move" beside other events.
// With a URL and a mode, a client that prints the events that it got.
const [url, mode] = process.argv.slice(2)

function base64 (key, value) {
  return Buffer.isBuffer(this[key]) ? this[key].toString('base64') : value
}

async function play () {
  const transports = mode === 'upgrade' ? ['polling', 'websocket'] : ['polling']
  const socket = require('socket.io-client-2')(url + '/game', { transports, forceBase64: mode === 'base64', reconnection: false, query: { token: 'planted' } })
  const got = []
  for (const event of ['state', 'blob']) socket.on(event, (...args) => got.push({ namespace: '/game', socket: socket.id, event, args }))
  const upgraded = new Promise(resolve => socket.io.engine.on('upgrade', resolve))
  for (let n = 0; n < 6; n++) {
    if (n === 3 && mode === 'upgrade') await upgraded
    await new Promise(resolve => socket.emit('move', n, Buffer.from([n, 0x1e, 255]), resolve))
  }
  process.stdout.write(JSON.stringify({ got }, base64) + '\n', () => process.exit())
}

function serve () {
  const web = require('node:http').createServer()
  require('socket.io-2')(web, { serveClient: false }).of('/game').on('connection', socket => {
    socket.on('move', (n, bytes, done) => {
      socket.emit('blob', { first: bytes }, [Buffer.alloc(1200, n)])
      socket.emit('state', { players: [{ name: 'né 🙂', x: n / 3, y: -n }] })
      done()
    })
  })
  web.listen(0, '127.0.0.1', () => console.log(JSON.stringify({ address: `127.0.0.1:${web.address().port}` })))
}

if (url) play()
else serve()
process.stdin.on('end', () => process.exit(url ? 1 : 0)).resume()
