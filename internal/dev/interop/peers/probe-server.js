// A small game for the probe: a ship that weaves along x at 4 units a second, and a page that draws it from a buffer.
//
//   node probe-server.js
//
// The page's query says what goes wrong: fault=busy blocks the page, and fault=stall the server.
// policy chooses a Content-Security-Policy, and tap loads the probe from that address.
'use strict'

const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')
const zlib = require('node:zlib')
const { WebSocketServer } = require('ws')

const tickRate = 30
const game = fs.readFileSync(path.join(__dirname, 'probe-page.js'))
const policies = {
  self: "default-src 'none'; script-src 'unsafe-inline'; connect-src ws://127.0.0.1:*/play",
  strict: "script-src 'nonce-game' 'strict-dynamic'; connect-src ws://127.0.0.1:*/play"
}
const meta = `<meta http-equiv="Content-Security-Policy" content="${policies.self}">`
// Its callback runs just before the probe's in each frame.
const stopwatch = '<script>requestAnimationFrame(function f () { requestAnimationFrame(f); window.beforeProbe?.() })</script>'

const server = http.createServer((request, response) => {
  const query = new URL(request.url, 'http://game').searchParams
  const policy = query.get('policy')
  const probe = query.has('tap') ? `<script src="http://${query.get('tap')}/.ticktap/probe.js"></script>` : ''
  const page = `<!doctype html><html><head>${policy === 'meta' ? meta : ''}${query.has('entities') ? stopwatch : ''}${probe}</head><body><script nonce="game">${game}</script>`
  if (policies[policy]) response.setHeader('Content-Security-Policy', policies[policy])
  response.writeHead(200, { 'Content-Type': 'text/html', 'Content-Encoding': 'gzip' }).end(zlib.gzipSync(page))
})

new WebSocketServer({ server }).on('connection', (socket) => {
  let start = performance.now()
  socket.send(JSON.stringify({ ticktap: 1, tick_rate: tickRate, began: Date.now() }))
  let tick = 0
  const timer = setInterval(() => {
    for (; tick <= (performance.now() - start) / 1000 * tickRate; tick++) {
      socket.send(JSON.stringify({ tick, entities: [{ id: 'ship', type: 'ship', pos: [tick / tickRate * 4, Math.sin(tick / 5)] }] }))
    }
  }, 2)
  // A server that stalls loses that time: its ticks go on from where they were.
  socket.on('message', (data) => { start += JSON.parse(data).stallMs })
  socket.on('close', () => clearInterval(timer))
})

server.listen(0, '127.0.0.1', () => console.log(JSON.stringify({ address: `127.0.0.1:${server.address().port}` })))
process.stdin.on('end', () => process.exit()).resume()
