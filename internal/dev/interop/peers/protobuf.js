'use strict'

// With no argument, a server that sends a scripted game as protobuf, and prints what protobufjs decodes from it.
// With a URL, a client that listens until the server closes.
const path = require('node:path')
const { WebSocket, WebSocketServer } = require('ws')
const Envelope = new (require('protobufjs').Root)().loadSync(path.join(__dirname, 'arena.proto'), { keepCase: true }).lookupType('Envelope')

// Ship 0 starts at zero in every field. The list grows from one ship to three, and shrinks again.
const ship = (id, n) => ({
  id, at: { x: n * 1.5, y: id * 40 - n / 3 }, grid_x: id - n, grid_y: n * 2, debt: -n, colour: id * 0x204060, score: -id * n, angle: n / 7,
  born: id * 1798172313704, name: ['', 'hi', 'Zoë'][id], alive: id > 0, team: id, trail: [n / 3, id + 0.1].slice(0, id), turns: [-n, n].slice(0, id),
  ammo: id ? { '': 0, shot: -n } : {}, guns: id ? { '-2': { x: n } } : {}, skin: Buffer.from([255, id].slice(0, id))
})
const ids = n => n < 10 || n >= 50 ? [0] : [0, 1, 2]
const script = Array.from({ length: 60 }, (_, n) => ({ world: { tick: n, ships: ids(n).map(id => ship(id, n)), gone: n === 50 ? [1, 2] : [] } }))
script.splice(5, 0, { chat: { text: 'hello' } })

// Other encoders leave zeros out, and protobufjs writes those that it is given.
const sparse = v => Array.isArray(v) ? v.map(sparse) : v?.constructor !== Object ? v
  : Object.fromEntries(Object.entries(v).filter(([, item]) => item && item.length !== 0).map(([key, item]) => [key, sparse(item)]))
const messages = script.map(m => Envelope.encode(Envelope.fromObject(sparse(m))).finish())

if (process.argv[2]) {
  new WebSocket(process.argv[2]).on('close', () => process.exit())
} else {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => console.log(JSON.stringify({ address: `127.0.0.1:${server.address().port}` })))
  server.on('connection', socket => {
    messages.forEach(m => socket.send(m))
    socket.close()
    console.log(JSON.stringify({ sent: messages.map(m => Envelope.toObject(Envelope.decode(m), { defaults: true, longs: Number, enums: String, bytes: String })) }))
  })
}
process.stdin.on('end', () => process.exit()).resume()
