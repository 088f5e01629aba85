// The client of probe-server.js. It draws the ship delayMs behind the server's clock.
'use strict'

const query = new URLSearchParams(location.search)
const delayMs = 260
const faultMs = 700
// The fault comes after this many frames, and the page then plays for playMs.
const warmFrames = 40
const playMs = Number(query.get('ms'))

function play () {
  const socket = new WebSocket(`ws://${query.get('tap') ?? location.host}/play${location.search}`)
  const fault = query.get('fault')
  const buffer = []
  let began
  let frames = 0
  let endAt = Infinity
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data)
    began ??= message.began
    if (message.entities) buffer.push({ at: message.tick * 1000 / 30, pos: message.entities[0].pos })
  }
  requestAnimationFrame(function draw () {
    requestAnimationFrame(draw)
    // Both ends share the wall clock, so a busy machine can't change the delay.
    const at = Date.now() - began - delayMs
    const i = buffer.findLastIndex((sample) => sample.at <= at)
    if (i < 0) return
    const [from, to] = [buffer[i], buffer[i + 1]]
    const pos = from.pos.map((v, axis) => to ? v + (to.pos[axis] - v) * (at - from.at) / (to.at - from.at) : v)
    // The busy page shows that frame times are enough.
    if (fault !== 'busy') window.ticktap?.seen('ship', ...pos)

    if (at > endAt) window.played = {}
    if (++frames !== warmFrames) return
    endAt = at + playMs
    if (fault === 'stall') socket.send(JSON.stringify({ stallMs: faultMs }))
    while (fault === 'busy' && Date.now() < began + delayMs + at + faultMs);
  })
}

// Times all that the probe does in a frame: its own callback, which sends the batches, runs between these two.
function measure (entities) {
  // The tap needs a connection to record the frames on.
  window.socket = new WebSocket(`ws://${query.get('tap')}/play`)
  const ids = Array.from({ length: entities }, (_, i) => `player-${i}`)
  const costs = []
  let began = 0
  window.beforeProbe = () => { began = performance.now() }
  requestAnimationFrame(function draw () {
    for (let i = 0; i < entities; i++) window.ticktap.seen(ids[i], began + i, began / 3)
    if (began > 0) costs.push(performance.now() - began)
    if (costs.length === 600) window.played = { costs: [...costs] }
    requestAnimationFrame(draw)
  })
}

if (query.has('entities')) measure(Number(query.get('entities')))
else window.addEventListener('load', play)
