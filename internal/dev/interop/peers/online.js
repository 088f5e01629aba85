// An online-mode server with a stand-in for the session service, or the client that joins it.
//
//   node online.js server RELEASE TOKEN
//   node online.js client RELEASE TOKEN ADDRESS SERVICE
//
// The server prints {"address": "127.0.0.1:PORT", "service": URL}, and {"secrets": [HEX, ...]} for
// each player whom the service vouches for. From 1.20.5 it first transfers the player to a second
// server. The client prints {"secrets", "transfers", "time"} once it has been told the time in play.
// Both run until standard input closes.
'use strict'

const { once } = require('node:events')
const http = require('node:http')
const { json } = require('node:stream/consumers')
const protocol = require('minecraft-protocol')
const yggdrasil = require('yggdrasil')

const [role, release, token, address, service] = process.argv.slice(2)
const data = require('minecraft-data')(release)
const host = '127.0.0.1'
const profile = { id: '0123456789abcdef0123456789abcdef', name: 'Alex' }
/** @type {string[]} */
const secrets = []

/** @param {unknown} reason */
function fail (reason) {
  console.error(reason)
  process.exit(1)
}

/** @param {import('minecraft-protocol').Client} client */
function noteSecret (client) {
  const setEncryption = client.setEncryption.bind(client)
  client.setEncryption = (/** @type {Buffer} */ secret) => {
    secrets.push(secret.toString('hex'))
    setEncryption(secret)
  }
}

/** @returns {Promise<string>} The URL of a service that remembers only the latest join. */
async function startService () {
  let joined
  const server = http.createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, `http://${host}`)
    if (pathname === '/session/minecraft/join') {
      const body = await json(request)
      const valid = body.accessToken === token && body.selectedProfile === profile.id
      if (valid) joined = body.serverId
      response.writeHead(valid ? 204 : 403).end()
      return
    }
    const known = pathname === '/minecraft/profile'
      ? request.headers.authorization === `Bearer ${token}`
      : searchParams.get('serverId') === joined && searchParams.get('username') === profile.name
    response.writeHead(known ? 200 : 401).end(JSON.stringify(known ? profile : {}))
  })
  await once(server.listen(0, host), 'listening')
  return `http://${host}:${server.address().port}`
}

/**
 * @param {(client: import('minecraft-protocol').ServerClient) => void} script
 * @returns {Promise<number>} The server's port.
 */
async function startServer (script) {
  const server = protocol.createServer({ host, port: 0, version: release, 'online-mode': true, enforceSecureProfile: false })
  server.on('error', fail).on('connection', client => {
    noteSecret(client)
    // The library knows no handshake with the intent to transfer, which is a login in all else.
    client.prependOnceListener('set_protocol', handshake => { handshake.nextState = Math.min(handshake.nextState, 2) })
  })
  server.on('playerJoin', client => {
    secrets.push(client.publicKey.toString('hex'), client.verifyToken.toString('hex'))
    script(client)
  })
  await once(server, 'listening')
  return server.socketServer.address().port
}

async function serve () {
  const url = await startService()
  // The library's server has no option for the service's address.
  const connect = yggdrasil.server
  yggdrasil.server = () => connect({ host: url })
  const last = await startServer(client => {
    console.log(JSON.stringify({ secrets }))
    client.write('update_time', { age: 1n, time: 6000n, tickDayTime: true })
  })
  const port = data.version.version < 766 ? last : await startServer(client => client.write('transfer', { host, port: last }))
  console.log(JSON.stringify({ address: `${host}:${port}`, service: url }))
}

/**
 * @param {number} port
 * @param {number} transfers How many came before this connection.
 */
function join (port, transfers) {
  const client = protocol.createClient({
    host,
    port,
    version: release,
    username: profile.name,
    sessionServer: service,
    auth (client, options) {
      Object.assign(client, { username: profile.name, uuid: profile.id, session: { selectedProfile: profile } })
      Object.assign(options, { haveCredentials: true, accessToken: token })
      options.connect(client)
    }
  })
  noteSecret(client)
  const write = client.write.bind(client)
  client.write = (name, fields) => write(name, name === 'set_protocol' && transfers > 0 ? { ...fields, nextState: 3 } : fields)
  client.on('error', fail).on('disconnect', ({ reason }) => console.log(JSON.stringify({ refused: JSON.parse(reason).text })))
  client.on('update_time', ({ time }) => console.log(JSON.stringify({ secrets, transfers, time: Number(time.toString()) })))
  client.on('transfer', to => {
    if (to.host !== host) fail(`transferred to ${to.host}`)
    client.end()
    join(to.port, transfers + 1)
  })
}

if (role === 'server') serve().catch(fail)
else join(Number(address.split(':')[1]), 0)
process.stdin.on('end', () => process.exit()).resume()
