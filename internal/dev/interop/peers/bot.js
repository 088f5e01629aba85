// A bot as a project's CI would have one: it joins the tap named in its environment, walks for a second, and leaves.
//
//   node bot.js RELEASE
'use strict'

const mineflayer = require('mineflayer')

const bot = mineflayer.createBot({
  host: process.env.TICKTAP_HOST, port: Number(process.env.TICKTAP_PORT), username: 'Bot', version: process.argv[2], auth: 'offline'
})
bot.once('spawn', async () => {
  bot.setControlState('forward', true)
  await bot.waitForTicks(20)
  process.exit()
})
