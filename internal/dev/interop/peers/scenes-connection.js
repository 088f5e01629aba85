// A scripted connection whose packets minecraft-protocol encodes.
'use strict'

const minecraftData = require('minecraft-data')
const { createSerializer } = require('minecraft-protocol')

const tickMicros = 50000
const uuid = '00112233-4455-6677-8899-aabbccddeeff'
const self = 1
const zero = { x: 0, y: 0, z: 0 }
const still = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, onGround: true }

// The library ends at 26.1. These are the packets of the scenes that 26.3 only renumbers.
const idsOf777 = { login: 0x32, position: 0x49, update_time: 0x73 }

/** Index and serializer of each display field from 1.20.2. Before, those past 10 are one lower. */
const displayFields = {
  delay: [8, 'int'],
  duration: [9, 'int'],
  glide: [10, 'int'],
  shift: [11, 'vector3'],
  width: [20, 'float'],
  height: [21, 'float'],
  glow: [22, 'int'],
  text: [23, 'component']
}

// Building a serializer is slow.
const serializers = new Map()

/** All motion runs along x, so a place or a translation is one number. */
class Connection {
  /**
   * @param {string} release
   * @param {number} [claimed] the protocol in the handshake, if it isn't the release's
   */
  constructor (release, claimed) {
    this.release = release === '26.3' ? '26.1' : release
    this.data = minecraftData(this.release)
    this.protocol = release === '26.3' ? 777 : this.data.version.version
    /** @type {{micros: number, client: boolean, data: string}[]} */
    this.packets = []
    this.micros = this.tick = this.gameTime = this.teleports = 0
    /** The player's place after each tick, and its speed. */
    this.trail = [0]
    this.speed = 0
    /** @type {[boolean, Buffer][] | null} */
    this.held = null
    this.logIn(claimed ?? this.protocol)
  }

  /** @param {number} protocolVersion */
  logIn (protocolVersion) {
    this.state = 'handshaking'
    this.client('set_protocol', { protocolVersion, serverHost: 'localhost', serverPort: 25565, nextState: 2 })
    this.state = 'login'
    this.server('success', { uuid, username: 'Alex', properties: [], strictErrorHandling: true })
    if (this.protocol >= 764) {
      this.client('login_acknowledged', {})
      this.state = 'configuration'
      this.server('finish_configuration', {})
      this.client('finish_configuration', {})
    }
    this.state = 'play'
    const worldState = { dimension: 0, name: 'test:arena', hashedSeed: 1n, gamemode: 'survival', previousGamemode: 0, portalCooldown: 0, seaLevel: 63 }
    const join = this.encode(false, 'login', { ...this.data.loginPacket, entityId: self, worldState, portalCooldown: 0, enforcesSecureChat: false })
    this.raw(false, Buffer.concat([join, Buffer.alloc(this.protocol === 777 ? 1 : 0)])) // online mode
    this.place(0)
    this.wait(45) // long enough to show the server's speed
  }

  /** @type {(client: boolean, name: string, params: object) => Buffer} */
  encode (client, name, params) {
    const key = [this.release, this.state, client].join()
    if (!serializers.has(key)) serializers.set(key, createSerializer({ state: this.state, isServer: !client, version: this.release }))
    const bytes = serializers.get(key).createPacketBuffer({ name, params })
    if (this.protocol === 777 && !client) bytes[0] = idsOf777[name] ?? bytes[0]
    return bytes
  }

  /** @type {(client: boolean, bytes: Buffer) => void} */
  raw (client, bytes) {
    if (this.held && !client) this.held.push([client, bytes])
    else this.packets.push({ micros: this.micros += 10, client, data: bytes.toString('base64') })
  }

  /** @type {(name: string, params: object) => void} */
  server (name, params) { this.raw(false, this.encode(false, name, params)) }

  /** @type {(name: string, params: object) => void} */
  client (name, params) { this.raw(true, this.encode(true, name, params)) }

  /** @type {(ago?: number) => number} Where the player was so many ticks ago. */
  was (ago = 0) { return this.trail.at(-1 - ago) }

  /** @param {string} name */
  report (name) { this.client(name, { x: this.was(), y: 64, z: 0, ...still, flags: { onGround: true } }) }

  /** Lets ticks pass. The client's fall midway between the server's. @type {(ticks: number, stalled?: boolean) => void} */
  wait (ticks, stalled = false) {
    for (let i = 0; i < ticks; i++) {
      if (!stalled && this.gameTime++ % 20 === 0) this.server('update_time', { age: BigInt(this.gameTime), time: 0n, tickDayTime: true, clockUpdates: [] })
      this.micros = (this.tick + 0.5) * tickMicros
      this.trail.push(this.was() + this.speed)
      if (this.speed !== 0 || this.tick % 20 === 0) this.report('position')
      if (this.protocol >= 768) this.client('tick_end', {})
      this.micros = ++this.tick * tickMicros
    }
  }

  /** @type {(times: number, ticks: number, act: (round: number) => void) => void} */
  repeat (times, ticks, act) {
    for (let round = 0; round < times; round++) {
      act(round)
      this.wait(ticks)
    }
  }

  /** Stalls the link: what the server sends meanwhile arrives at the end. @param {() => void} play */
  congested (play) {
    const held = this.held = []
    play()
    this.held = null
    for (const packet of held) this.raw(...packet)
  }

  /** Teleports the player. @type {(x: number, how?: {id?: number, keepLook?: boolean, answered?: boolean}) => void} */
  place (x, { id = ++this.teleports, keepLook = false, answered = true } = {}) {
    const flags = this.protocol < 766 ? (keepLook ? 0x18 : 0) : { yaw: keepLook, pitch: keepLook }
    this.server('position', { teleportId: id, x, y: 64, z: 0, ...still, flags })
    if (!answered) return
    this.trail.push(x)
    const result = Buffer.alloc(32)
    result.writeDoubleBE(x)
    result.writeDoubleBE(64, 8)
    const confirm = this.encode(true, 'teleport_confirm', { teleportId: id })
    this.raw(true, this.protocol === 777 ? Buffer.concat([confirm, result]) : confirm)
    if (this.protocol !== 777) this.report('position_look')
  }

  /** @type {(entityId: number, type: string, x: number, data?: object) => void} */
  spawn (entityId, type, x, data) {
    // 26.3 has new types, from "cushion" on. The ones before it keep their ids.
    const id = this.data.entitiesByName[type].id
    if (this.protocol === 777 && id >= 33) throw new Error(`26.3 has another id for ${type}`)
    const objectUUID = uuid.slice(0, -4) + String(entityId).padStart(4, '0')
    this.server('spawn_entity', { entityId, objectUUID, type: id, x, y: 64, z: 0, yaw: 0, pitch: 0, headPitch: 0, objectData: 0, velocity: zero })
    if (data) this.set(entityId, data)
  }

  /** Spawns a text display as entity 9, and lets it settle. @param {object} [data] */
  display (data) {
    this.spawn(9, 'text_display', 0, { text: 'Sign', ...data })
    this.wait(5)
  }

  /** Sends display fields, named as in displayFields. @type {(entityId: number, data: object) => void} */
  set (entityId, data) {
    const metadata = Object.entries(data).map(([name, value]) => {
      const [index, type] = displayFields[name]
      if (name === 'shift') value = { ...zero, x: value }
      if (name === 'text') value = this.protocol < 765 ? JSON.stringify({ text: value }) : { type: 'string', value }
      return { key: index > 10 && this.protocol < 764 ? index - 1 : index, type, value }
    })
    this.server('entity_metadata', { entityId, metadata })
  }

  /** @type {(entityId: number, by: number) => void} */
  move (entityId, by) { this.server('rel_entity_move', { entityId, dX: by * 4096, dY: 0, dZ: 0, onGround: true }) }

  /** A 26.3 move of one timed step. @type {(entityId: number, by: number, ticks: number) => void} */
  step (entityId, by, ticks) {
    const oneStepOnGround = 1 << 1 | 1
    const bytes = Buffer.from([0x36, entityId, oneStepOnGround, ticks, 0, 0, 0, 0, 0, 0])
    bytes.writeInt16BE(by * 4096, 4)
    this.raw(false, bytes)
  }

  /** @type {(entityId: number, x: number) => void} */
  teleport (entityId, x) { this.server('entity_teleport', { entityId, x, y: 64, z: 0, ...still, flags: {} }) }

  /** @type {(entityId: number, x: number) => void} */
  sync (entityId, x) { this.server('sync_entity_position', { entityId, x, y: 64, z: 0, ...still }) }

  /** @type {(entityId: number, ...passengers: number[]) => void} */
  seat (entityId, ...passengers) { this.server('set_passengers', { entityId, passengers }) }

  /** @param {...number} entityIds */
  remove (...entityIds) { this.server('entity_destroy', { entityIds }) }
}

module.exports = { Connection }
