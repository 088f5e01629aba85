// Parses every packet of an unpacked ReplayMod file, and does nothing else.
//
//   node parse-replay.js FOLDER
'use strict'

const { readFileSync } = require('node:fs')
const { join } = require('node:path')
const { createDeserializer } = require('minecraft-protocol')

const version = JSON.parse(readFileSync(join(process.argv[2], 'metaData.json'), 'utf8')).mcversion
const data = readFileSync(join(process.argv[2], 'recording.tmcpr'))
/** @type {(state: string) => {parsePacketBuffer: (packet: Buffer) => {data: {name: string}}}} */
const parser = state => createDeserializer({ state, isServer: false, version, noErrorLogging: true })

let current = parser('login')
for (let at = 0; at < data.length;) {
  const end = at + 8 + data.readUInt32BE(at + 4)
  if (current.parsePacketBuffer(data.subarray(at + 8, end)).data.name === 'success') current = parser('play')
  at = end
}
