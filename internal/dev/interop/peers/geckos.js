// Writes a jittery stream as JSON lines to the file named, and prints what the
// geckos library draws from it on a virtual clock.
const fs = require('node:fs')
const { SnapshotInterpolation } = require('@geckos.io/snapshot-interpolation')

// The library reads a render time near zero as a fraction, so its clock starts later.
const epoch = 1_000_000
let now = 0
SnapshotInterpolation.Now = () => epoch + now

let seed = 7
const random = () => (seed = seed * 48271 % 2147483647) / 2147483647

const messages = []
for (let i = 0, t = 0; i < 80; i++) {
  const late = i % 23 === 22 ? 180 : i % 17 === 16 ? 70 : 0
  t = Math.max(t, 50 * i + 30 + Math.floor(random() * 25) + late)
  messages.push({ t, dir: 's2c', data: { time: 50 * i, entities: [{ id: 'a', pos: [i + random(), 0, 0] }] } })
}
const hello = { t: 0, dir: 's2c', data: { ticktap: 1, tick_rate: 20 } }
fs.writeFileSync(process.argv[2], [hello, ...messages].map(m => JSON.stringify(m) + '\n').join(''))

const client = new SnapshotInterpolation()
const probes = []
for (now = 0; now < messages.at(-1).t; now++) {
  for (const { data } of messages.filter(m => m.t === now)) {
    client.snapshot.add({ id: String(data.time), time: 5000 + data.time, state: [{ id: 'a', x: data.entities[0].pos[0] }] })
  }
  if (now > messages[0].t && now % 29 === 0) probes.push({ at: now, x: client.calcInterpolation('x')?.state[0].x ?? null })
}
console.log(JSON.stringify({ probes }))
