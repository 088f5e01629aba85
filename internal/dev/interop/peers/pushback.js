// A scripted server that pushes a walking player back, or the mineflayer bot that walks on it.
//
//   node pushback.js server RELEASE PUSHES
//   node pushback.js bot RELEASE ADDRESS
//
// The server prints {"address": "127.0.0.1:PORT"}. It pushes the player back PUSHES times, then
// teleports it as /tp does, to where it just was and far away. Once all is confirmed it prints
// {"pushes": [[x, y, z], ...]}. Both run until standard input closes.
'use strict'

const [role, release, argument] = process.argv.slice(2)
const host = '127.0.0.1'
const floor = 64

/** @typedef {{x: number, y: number, z: number, yaw: number, pitch: number}} Pose */

/** @param {unknown} reason */
function fail (reason) {
  console.error(reason)
  process.exit(1)
}

/**
 * Sends the chunk at the origin, with a stone floor.
 * @param {import('minecraft-protocol').ServerClient} client
 * @param {import('minecraft-data').IndexedData} data
 */
function sendFloor (client, data) {
  const chunk = new (require('prismarine-chunk')(release))({ minY: -64, worldHeight: 384 })
  for (let i = 0; i < 256; i++) chunk.setBlockStateId({ x: i & 15, y: floor - 1, z: i >> 4 }, data.blocksByName.stone.defaultState)
  const heightmaps = { type: 'compound', name: '', value: {} }
  client.write('map_chunk', { x: 0, z: 0, heightmaps, chunkData: chunk.dump(), blockEntities: [], trustEdges: true, ...chunk.dumpLight() })
}

/**
 * @param {import('minecraft-protocol').ServerClient} client
 * @returns {Promise<void>}
 */
async function script (client) {
  const data = require('minecraft-data')(release)
  let teleportId = 0

  /** @type {(to: Pose, keepView: boolean) => Promise<void>} */
  const teleport = (to, keepView) => new Promise(resolve => {
    const flags = data.version.version < 766 ? (keepView ? 0x18 : 0) : { yaw: keepView, pitch: keepView }
    const view = keepView ? { yaw: 0, pitch: 0 } : {}
    client.write('position', { ...to, ...view, dx: 0, dy: 0, dz: 0, flags, teleportId: ++teleportId })
    client.once('teleport_confirm', () => resolve())
  })

  let pose = { x: 8.5, y: floor, z: 1.5, yaw: 0, pitch: 0 }
  /** @type {() => Promise<Pose>} Lets the player take eight steps, and returns the fourth. */
  const walk = () => new Promise(resolve => {
    /** @type {Pose[]} */
    const steps = []
    /** @type {(packet: Pose, meta: {name: string}) => void} */
    const onPacket = (packet, { name }) => {
      if (!name.startsWith('position') || packet.z === pose.z) return
      pose = { x: packet.x, y: packet.y, z: packet.z, yaw: packet.yaw ?? pose.yaw, pitch: packet.pitch ?? pose.pitch }
      if (steps.push(pose) < 8) return
      client.off('packet', onPacket)
      resolve(steps[3])
    }
    client.on('packet', onPacket)
  })

  client.write('login', { ...data.loginPacket, entityId: 7, enforcesSecureChat: false })
  sendFloor(client, data)
  client.write('update_health', { health: 20, food: 20, foodSaturation: 5 })
  await teleport(pose, false)
  const pushes = []
  while (pushes.length < Number(argument)) {
    const to = await walk()
    await teleport(to, false)
    pushes.push([to.x, to.y, to.z])
  }
  await teleport(await walk(), true)
  await teleport({ ...await walk(), x: 2.5, z: 2.5 }, true)
  console.log(JSON.stringify({ pushes }))
}

if (role === 'server') {
  const server = require('minecraft-protocol').createServer({ host, port: 0, version: release, 'online-mode': false })
  server.on('error', fail)
  server.on('playerJoin', client => script(client).catch(fail))
  server.on('listening', () => console.log(JSON.stringify({ address: `${host}:${server.socketServer.address().port}` })))
} else {
  const bot = require('mineflayer').createBot({ host, port: Number(argument.split(':')[1]), username: 'Walker', version: release, auth: 'offline' })
  bot.on('error', fail).on('kicked', fail)
  bot.once('forcedMove', () => bot.setControlState('forward', true))
}
process.stdin.on('end', () => process.exit()).resume()
