// Asks a server for its status, joins with the wrong version, and then joins with mineflayer and stands still.
//
//   node spectate.js RELEASE ADDRESS UUID CUE
//
// Prints what it learned, and where the player with that UUID is, at the first keep-alive after the file CUE appears.
'use strict'

const { once } = require('node:events')
const { existsSync } = require('node:fs')
const protocol = require('minecraft-protocol')
const mineflayer = require('mineflayer')

const [version, address, uuid, cue] = process.argv.slice(2)
const [host, port] = address.split(':')
const options = { host, port: Number(port), username: 'Spectator', version, auth: 'offline' }

/** @returns {Promise<void>} */
async function main () {
  const status = await protocol.ping({ ...options })
  const [refusal] = await once(protocol.createClient({ ...options, version: '1.20.1' }), 'disconnect')

  const bot = mineflayer.createBot(options)
  for (const event of ['error', 'kicked', 'end']) {
    bot.on(event, (/** @type {unknown} */ reason) => {
      console.error(event, reason)
      process.exit(1)
    })
  }
  while (!existsSync(cue)) await once(bot._client, 'keep_alive')
  await once(bot._client, 'keep_alive')
  const seen = Object.values(bot.entities).find(entity => entity.uuid === uuid)
  console.log(JSON.stringify({
    protocol: status.version.protocol,
    refusal: refusal.reason,
    position: seen?.position.toArray(),
    ground: bot.blockAt(bot.entity.position.offset(0, -1, 0))?.name
  }))
}

process.stdin.on('end', () => process.exit()).resume()
main()
