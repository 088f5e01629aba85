// Collects one connection's packets, as minecraft-protocol encodes them, with the event that each should decode to.
'use strict'

const minecraftData = require('minecraft-data')
const { createSerializer } = require('minecraft-protocol')

/** @typedef {{name: string, client: boolean, hex: string, want?: object}} Sample */
/** @typedef {(name: string, params: object, want?: object) => void} Send It skips a packet that the release lacks. */

/**
 * @param {string} release
 * @returns {{samples: Sample[], server: Send, client: Send, enter: (state: string) => void}}
 */
function collect (release) {
  const data = minecraftData(release)
  /** @type {Sample[]} */
  const samples = []
  const serializers = new Map()
  let state = 'handshaking'

  /** @type {(client: boolean) => Send} */
  const sender = client => (name, params, want) => {
    const side = data.protocol[state][client ? 'toServer' : 'toClient']
    if (!Object.values(side.types.packet[1][0].type[1].mappings).includes(name)) return
    const key = state + client
    if (!serializers.has(key)) serializers.set(key, createSerializer({ state, isServer: !client, version: release }))
    samples.push({ name, client, want, hex: serializers.get(key).createPacketBuffer({ name, params }).toString('hex') })
  }
  return { samples, server: sender(false), client: sender(true), enter: next => { state = next } }
}

const standParts = ['head', 'body', 'left_arm', 'right_arm', 'left_leg', 'right_leg'].map(part => `${part}_pose`)

module.exports = { collect, standParts }
