'use strict'

// A room that takes one step of a script whenever the client asks. Arguments: the line, and "public" to name a publicAddress.
const [line, mode] = process.argv.slice(2)
const load = require('./line')(line)
const { Server, Room } = load('@colyseus/core')
const { WebSocketTransport } = load('@colyseus/ws-transport')
const { Schema, MapSchema, ArraySchema, defineTypes, schema, t } = load('@colyseus/schema')
const latest = line === '0.18'
if (latest) globalThis.WebSocket ??= require('ws') // reconnecting uses this global of Node 22

function define (name, fields, Parent) {
  const entries = Object.entries(fields)
  if (line === '0.17') return Parent ? Parent.extends(fields, name) : schema(fields, name)
  if (latest) {
    const build = type => typeof type === 'string' ? t[type]() : typeof type === 'function' ? t.ref(type) : Array.isArray(type) ? t.array(type[0]) : type.angle ? t.angle() : t.map(type.map)
    const built = Object.fromEntries(entries.map(([key, type]) => [key, build(type)]))
    return Parent ? Parent.extend(built, name) : schema(built, name)
  }
  const Type = class extends (Parent ?? Schema) {}
  defineTypes(Type, fields)
  return Type
}
const make = (Type, values) => Object.assign(new Type(), values)

const Item = define('Item', { name: 'string', weight: 'float32' })
const Player = define('Player', { x: 'number', y: 'number', held: Item, ...latest && { yaw: { angle: true } } })
const Boss = define('Boss', { rage: 'int16' }, Player)
const State = define('State', { step: 'uint16', players: { map: Player }, scores: { map: 'number' }, queue: ['number'], items: [Item] })
const item = name => make(Item, { name, weight: name.length / 3 })

const script = [
  s => s.players.set('ann', make(Player, { x: 1.5, y: -2, held: item('épée') })),
  s => s.players.set('boss', make(Boss, { x: 30, y: 4, rage: -300 })),
  s => s.players.set('bob', make(Player, { x: 7, y: 7 })),
  s => { s.players.get('ann').held.name = 'axe' },
  s => { s.players.get('ann').held = item('shield') },
  s => { s.players.get('ann').held = undefined },
  s => s.players.delete('bob'),
  s => s.scores.set('ann', 70000).set('bob', -0.1),
  s => { s.scores.delete('ann'); s.scores.set('bob', 2) },
  ...[
    a => a.splice(1, 2),
    a => a.shift(),
    // In 0.16 and 0.17, unshifting an object leaves the real client with a state that contains itself.
    (a, of) => (latest || line < '0.16' || !(a[0] instanceof Schema)) && a.unshift(of(9)),
    a => a.sort((p, q) => (p.weight ?? p) - (q.weight ?? q)),
    a => a.pop(),
    a => a.clear()
  ].flatMap(change => [
    s => { s.queue = new ArraySchema(); s.items = new ArraySchema() },
    s => [5, 3, 8, 1, 4].forEach(n => { s.queue.push(n); s.items.push(item('i'.repeat(n))) }),
    s => { change(s.queue, n => n); change(s.items, n => item('i'.repeat(n))) }
  ]),
  s => s.scores.clear(),
  ...Array(20).fill(() => {})
]

class Arena extends Room {
  onCreate () {
    this.setState(make(State, { step: 0, players: new MapSchema(), scores: new MapSchema(), queue: new ArraySchema(), items: new ArraySchema() }))
    this.setPatchRate(15)
    if (latest) {
      this.inputs = this.defineInput(define('Move', { dx: 'int8' }))
      this.setFixedTimestep(() => {
        for (const { sessionId } of this.clients) {
          for (const move of this.inputs.get(sessionId)) this.state.players.get(sessionId).y += move.dx
        }
      }, 60)
    }
    this.onMessage('drop', client => client.ref.terminate())
    this.onMessage('step', client => {
      if (this.state.step === script.length) return client.send('done', {})
      script[this.state.step++](this.state)
      this.state.players.forEach(player => {
        player.x += 0.3
        if (latest) player.yaw = this.state.step / 3
      })
    })
  }

  onJoin (client) { this.state.players.set(client.sessionId, make(Player, { x: 0, y: 0 })) }
}
if (latest) Arena.prototype.onDrop = function (client) { this.allowReconnection(client, 30) }

// The public address must be known before the server listens, so it is a door of its own that leads there.
const net = require('node:net')
const transport = new WebSocketTransport()
const door = net.createServer(socket => {
  console.error('came through the public address')
  require('node:stream').pipeline(socket, net.connect(transport.server.address().port, '127.0.0.1'), socket, () => {})
}).listen(0, '127.0.0.1', async () => {
  const server = new Server({ transport, greet: false, publicAddress: mode === 'public' ? `127.0.0.1:${door.address().port}` : undefined })
  server.define('arena', Arena)
  await server.listen(0, '127.0.0.1')
  console.log(JSON.stringify({ address: `127.0.0.1:${transport.server.address().port}` }))
})
process.stdin.on('end', () => process.exit()).resume()
