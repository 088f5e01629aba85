// The client of probe-server.js. It draws the ship delayMs behind the arrival of its positions.
'use strict'

const query = new URLSearchParams(location.search)
const delayMs = 200
const faultMs = 700
const playMs = Number(query.get('ms'))

function play () {
  const socket = new WebSocket(`ws://${query.get('tap') ?? location.host}/play${location.search}`)
  const buffer = []
  let fault = query.get('fault')
  socket.onmessage = ({ data }) => {
    const ship = JSON.parse(data).entities?.[0]
    if (ship) buffer.push({ at: performance.now(), x: ship.pos[0] })
  }
  requestAnimationFrame(function draw () {
    requestAnimationFrame(draw)
    const at = performance.now() - delayMs
    const i = buffer.findLastIndex((sample) => sample.at <= at)
    if (i < 0) return
    const [from, to] = [buffer[i], buffer[i + 1]]
    window.ticktap?.seen('ship', to ? from.x + (to.x - from.x) * (at - from.at) / (to.at - from.at) : from.x, 1)

    const played = at - buffer[0].at
    if (played > playMs) window.played = { probed: window.ticktap !== undefined }
    if (played < playMs / 3) return
    if (fault === 'stall') socket.send(JSON.stringify({ stallMs: faultMs }))
    while (fault === 'busy' && performance.now() < at + delayMs + faultMs);
    fault = null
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
