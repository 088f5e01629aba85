'use strict'

// Steps through the room's script, and prints its state after every patch. Arguments: the line and the endpoint.
const [line, endpoint] = process.argv.slice(2)
const { Client } = require('./line')(line)(line < '0.17' ? 'colyseus.js' : '@colyseus/sdk')

new Client(endpoint).joinOrCreate('arena').then(room => {
  const states = []
  const tokens = new Set()
  const input = line === '0.18' && room.input()
  if (input) room.reconnection.minUptime = 0
  let asked = -1
  let dropping = false
  room.onStateChange(state => {
    states.push(JSON.parse(JSON.stringify(state)))
    if (room.reconnectionToken) tokens.add(room.reconnectionToken.split(':').pop())
    if (state.step === asked || dropping) return
    asked = state.step
    if (input && asked === 30) {
      dropping = true
      room.onReconnect(() => { dropping = false; room.send('step') })
      return room.send('drop')
    }
    if (input) {
      input.data.dx = asked % 3
      input.send()
    }
    room.send('step', { asked })
  })
  room.onMessage('done', () => {
    console.log(JSON.stringify({ self: room.sessionId, states, tokens: [...tokens], acked: input.lastProcessed }))
    room.leave().then(() => process.exit())
  })
})
process.stdin.on('end', () => process.exit(1)).resume()
