'use strict'

// Joins a served recording, and prints its seat and first states. Arguments: the line, the endpoint and how many states.
const [line, endpoint, count] = process.argv.slice(2)
const { Client } = require('./line')(line)(line < '0.17' ? 'colyseus.js' : '@colyseus/sdk')

new Client(endpoint).joinOrCreate('arena').then(room => {
  const states = []
  room.onStateChange(state => {
    if (states.push(JSON.parse(JSON.stringify(state))) === Number(count)) console.log(JSON.stringify({ self: room.sessionId, states }))
  })
})
process.stdin.on('end', () => process.exit()).resume()
