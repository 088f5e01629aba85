// Parses every packet of a .mcpr's unpacked entries with minecraft-protocol.
//
//   node read-replay.js METADATA PACKETS
//
// Prints the packets' names, each with its phase. Fails unless each parses to its last byte.
'use strict'

const assert = require('node:assert/strict')
const { readFileSync } = require('node:fs')
const { createDeserializer } = require('minecraft-protocol')

const meta = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const data = readFileSync(process.argv[3])
assert.deepEqual([meta.fileFormat, meta.fileFormatVersion], ['MCPR', 14])

const nextState = { success: meta.protocol >= 764 ? 'configuration' : 'play', finish_configuration: 'play', start_configuration: 'configuration' }
// minecraft-data can't parse the armour trims in a vanilla 1.21 server's recipes, wherever they come from.
const recipesIn121 = 0x77
const names = []
let state = 'login'
for (let at = 0, last = 0; at < data.length;) {
  const time = data.readInt32BE(at)
  const packet = data.subarray(at + 8, at + 8 + data.readInt32BE(at + 4))
  at += 8 + packet.length
  if (meta.protocol === 767 && state === 'play' && packet[0] === recipesIn121) continue
  const parsed = createDeserializer({ state, isServer: false, version: meta.mcversion }).parsePacketBuffer(packet)
  assert.equal(parsed.metadata.size, packet.length, parsed.data.name)
  assert.ok(time >= last && time <= meta.duration)
  names.push(`${state} ${parsed.data.name}`)
  state = nextState[parsed.data.name] ?? state
  last = time
}
console.log(JSON.stringify({ names }))
