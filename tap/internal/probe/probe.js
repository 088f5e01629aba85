// ticktap's probe. It tells the tap when this page draws a frame, and what the game says that it drew.
// Nothing here may throw into the game, wait for the tap, or grow without bound.
(() => {
  'use strict'
  if (window.ticktap?.seen) return

  // The tap refuses a batch that is over these limits: see batch.go.
  const maxFrames = 128
  const maxPositions = 8192
  const maxIds = 4096
  const maxIdLength = 64
  // A position is the index of its id, and x, y and z.
  const stride = 4
  const batchEveryMs = 100
  // With this many bytes unsent, only frame times are kept. At the second limit the probe gives up.
  const slowBacklog = 1 << 20
  const deadBacklog = 4 << 20

  const script = document.currentScript
  const tap = new URL(script.src)
  const page = crypto.getRandomValues(new Uint32Array(2)).join('x')
  // The game may replace these later.
  const Socket = WebSocket
  const now = performance.now.bind(performance)
  const nextFrame = requestAnimationFrame.bind(window)
  const encoder = new TextEncoder()

  const positions = new Float64Array(maxPositions * stride)
  // For each id of this batch: its index, and the last frame that it was in.
  const known = new Map()
  let frames = []
  let frame = null
  let count = 0
  let room = maxPositions
  let sentAt = 0
  let localId
  // A hidden page draws nothing, which must not look like a slow frame.
  let resumed
  let socket = null

  function seen (id, x, y, z) {
    if (frame === null || count >= room) return
    const hasId = typeof id === 'string' || typeof id === 'number' || typeof id === 'bigint'
    if (!hasId || !Number.isFinite(x) || !Number.isFinite(y)) return
    if (z !== undefined && !Number.isFinite(z)) return
    let entry = known.get(id)
    if (entry === undefined) {
      if (known.size >= maxIds || id.length > maxIdLength) return
      known.set(id, entry = { index: known.size, frame: null })
    }
    if (entry.frame === frame) return
    entry.frame = frame
    // The game may draw well after the frame began, or from a timer.
    if (frame.count++ === 0) frame.at = now()
    const i = stride * count++
    positions[i] = entry.index
    positions[i + 1] = x
    positions[i + 2] = y
    positions[i + 3] = z ?? NaN
  }

  function local (id) {
    localId = typeof id === 'object' ? undefined : id?.toString()
  }

  // A batch is the length of a JSON head, the head, and the positions.
  function send () {
    sentAt = now()
    if (socket?.readyState === Socket.OPEN) {
      const head = encoder.encode(JSON.stringify({ sent: sentAt, local: localId, ids: Array.from(known.keys(), String), frames }))
      const body = new Uint8Array(positions.buffer, 0, count * stride * positions.BYTES_PER_ELEMENT)
      const batch = new Uint8Array(4 + head.length + body.length)
      new DataView(batch.buffer).setUint32(0, head.length, true)
      batch.set(head, 4)
      batch.set(body, 4 + head.length)
      room = socket.bufferedAmount < slowBacklog ? maxPositions : 0
      socket.send(batch)
      if (socket.bufferedAmount > deadBacklog) socket.close()
    }
    known.clear()
    frames = []
    frame = null
    count = 0
  }

  function beginFrame () {
    if (socket.readyState > Socket.OPEN) {
      socket = frame = null
      return
    }
    nextFrame(beginFrame)
    const at = now()
    const due = at - sentAt >= batchEveryMs && socket.readyState === Socket.OPEN
    if (due || frames.length >= maxFrames) send()
    frames.push(frame = { at, count: 0, resumed })
    resumed = undefined
  }

  function connect () {
    const query = new URLSearchParams({ key: script.dataset.key ?? '', page })
    try {
      socket = new Socket(`${tap.origin.replace('http', 'ws')}/.ticktap/frames?${query}`)
    } catch (error) {
      console.warn('ticktap: the probe cannot reach the tap:', error)
      return
    }
    nextFrame(beginFrame)
  }

  // Tells the tap which page a socket of the game belongs to. The tap removes the mark.
  function marked (address) {
    const isLoopback = (url) => url.hostname === 'localhost' || url.hostname === '127.0.0.1'
    try {
      const url = new URL(address, document.baseURI)
      const sameHost = url.hostname === tap.hostname || (isLoopback(url) && isLoopback(tap))
      if (!sameHost || url.port !== tap.port || url.searchParams.has('ticktap-page')) return address
      url.search += `${url.search ? '&' : '?'}ticktap-page=${page}`
      return url.href
    } catch {
      return address // the browser has its own words for a bad URL
    }
  }

  window.ticktap = { seen, local }
  window.WebSocket = new Proxy(Socket, {
    construct: (target, args, subclass) => Reflect.construct(target, args.map((arg, i) => i === 0 ? marked(arg) : arg), subclass)
  })
  document.addEventListener('visibilitychange', () => {
    resumed = true
    if (document.hidden) send()
  })
  // A page that comes back from the browser's history has lost its sockets.
  window.addEventListener('pageshow', () => { if (socket === null) connect() })
  connect()
})()
