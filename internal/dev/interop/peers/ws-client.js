'use strict'

// Talks to ws-server.js at the given URL, and fails unless all comes back unchanged.
const assert = require('node:assert/strict')
const { randomBytes } = require('node:crypto')
const { once } = require('node:events')
const WebSocket = require('ws')

async function main () {
  const socket = new WebSocket(process.argv[2], ['access_token', 'planted', 'game'], {
    perMessageDeflate: true,
    headers: { Cookie: 'id=planted', Authorization: 'Bearer planted', Referer: 'http://localhost/?key=planted' }
  })
  await once(socket, 'open')
  assert.equal(socket.protocol, 'game')

  for (const message of ['héllo', '', randomBytes(10), 'x'.repeat(1 << 20), randomBytes(1 << 20)]) {
    socket.send(message)
    assert.deepEqual(await once(socket, 'message'), [Buffer.from(message), typeof message !== 'string'])
  }

  socket.send('frag', { fin: false })
  socket.ping('between')
  assert.equal(String(await once(socket, 'pong')), 'between')
  socket.send('ments', { fin: true })
  assert.deepEqual(await once(socket, 'message'), [Buffer.from('fragments'), false])

  socket.send('bye')
  assert.deepEqual(await once(socket, 'close'), [4001, Buffer.from('after last')])
}

main()
