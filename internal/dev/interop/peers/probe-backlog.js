// Runs the probe's script against a socket that sends nothing, and prints what it did.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const vm = require('node:vm')

const sizes = []
let socket
let onFrame
let now = 0

class StuckSocket {
  static OPEN = 1
  readyState = 1
  bufferedAmount = 0
  constructor () { socket ??= this }
  send (data) { this.bufferedAmount += data.length; sizes.push(data.length) }
  close () { this.readyState = 3 }
}

const window = {
  URL,
  URLSearchParams,
  TextEncoder,
  crypto,
  WebSocket: StuckSocket,
  performance: { now: () => now },
  requestAnimationFrame: (callback) => { onFrame = callback },
  addEventListener () {},
  document: { currentScript: { src: 'http://127.0.0.1:8081/.ticktap/probe.js', dataset: {} }, addEventListener () {} }
}
window.window = window
vm.runInNewContext(fs.readFileSync(path.join(__dirname, '../../../../tap/internal/probe/probe.js'), 'utf8'), window)

const nonsense = [[], [null, 1, 2], [{}, 1, 2], [Symbol('id'), 1, 2], ['a', NaN, 2], ['a', 1n, 2], ['a', 1, 2, 'z'], ['a'.repeat(1000), 1, 2]]
for (let frame = 0; frame < 200_000 && onFrame; frame++) {
  const callback = onFrame
  onFrame = null
  now += 16
  callback()
  for (const args of nonsense) window.ticktap.seen(...args)
  for (let id = 0; id < (frame < 100 ? 5000 : 10); id++) window.ticktap.seen(id, 1, 2)
}
console.log(JSON.stringify({ stopped: !onFrame, backlog: socket.bufferedAmount, largest: Math.max(...sizes), last: sizes.at(-1) }))
