// One mineflayer bot walks and jumps while another watches.
//
//   node walk.js RELEASE WALKER_ADDRESS WATCHER_ADDRESS
//
// Once the watcher has seen the whole walk, prints the walker's own account of
// it as JSON. Both bots stay on until standard input closes.
'use strict'

const { once } = require('node:events')
const mineflayer = require('mineflayer')

const [release, walkerAddress, watcherAddress] = process.argv.slice(2)

/**
 * @param {string} username
 * @param {string} address
 * @returns {mineflayer.Bot}
 */
function connect (username, address) {
  const [host, port] = address.split(':')
  const bot = mineflayer.createBot({ host, port: Number(port), username, version: release, auth: 'offline' })
  for (const event of ['error', 'kicked']) {
    bot.on(event, (/** @type {unknown} */ reason) => {
      console.error(username, event, reason)
      process.exit(1)
    })
  }
  return bot
}

/**
 * Waits for the first of a bot's ticks at which a condition holds.
 * @param {mineflayer.Bot} bot
 * @param {() => unknown} condition
 * @returns {Promise<void>}
 */
async function until (bot, condition) {
  do await once(bot, 'physicsTick')
  while (!condition())
}

/**
 * Waits until a bot has stood still on the ground for some ticks.
 * @param {mineflayer.Bot} bot
 * @returns {Promise<void>}
 */
async function settle (bot) {
  let last
  let still = 0
  await until(bot, () => {
    still = bot.entity.onGround && last?.equals(bot.entity.position) ? still + 1 : 0
    last = bot.entity.position.clone()
    return still >= 5
  })
}

/** @returns {Promise<void>} */
async function main () {
  let watcherPackets = 0
  const watcher = connect('Watcher', watcherAddress)
  watcher._client.on('packet', () => watcherPackets++)
  await settle(watcher)
  const walker = connect('Walker', walkerAddress)
  await settle(walker)
  const seen = () => watcher.entities[walker.entity.id]
  await until(watcher, seen)

  const start = walker.entity.position.toArray()
  walker.setControlState('forward', true)
  for (const [yaw, jump] of [[0.4, false], [1.3, true], [2.1, false]]) {
    await walker.look(yaw, 0, true)
    walker.setControlState('jump', jump)
    await walker.waitForTicks(15)
  }
  walker.clearControlStates()
  await settle(walker)

  // The server rounds relative moves down to a unit on each axis.
  const unit = watcher.supportFeature('fixedPointPosition') ? 1 / 32 : 1 / 4096
  await until(watcher, () => seen().position.distanceTo(walker.entity.position) < Math.sqrt(3) * unit)
  console.log(JSON.stringify({ uuid: walker._client.uuid, start, end: walker.entity.position.toArray(), watcherPackets }))
}

process.stdin.on('end', () => process.exit()).resume()
main()
