// Prints, as JSON, the timed packets of a faulty scene and a healthy look-alike
// for each Minecraft rule, with what each should raise.
'use strict'

const { Connection } = require('./scenes-connection')

/** @typedef {(c: Connection, faulty: boolean) => void} Script */
/** @typedef {'nothing' | 'info' | 'warning'} Verdict A warning may be an error too. */

const scenes = []

/** @type {(rule: string, name: string, want: Verdict, c: Connection, play: () => void) => void} */
function add (rule, name, want, c, play) {
  play()
  c.wait(60) // some verdicts wait for the next game time
  scenes.push({ rule, name, want, packets: c.packets })
}

/**
 * Plays a script with and without its fault. On the immune releases the fault is harmless.
 * @param {string} rule
 * @param {string} story
 * @param {Script} script
 * @param {{on?: string[], immune?: string[], want?: Verdict, healthy?: Verdict}} [options]
 */
function twins (rule, story, script, { on = ['1.21.4'], immune = [], want = 'warning', healthy = 'nothing' } = {}) {
  /** @type {(release: string, faulty: boolean, verdict: Verdict) => void} */
  const play = (release, faulty, verdict) => {
    const c = new Connection(release)
    add(rule, `${story}/${release} ${faulty ? 'faulty' : 'healthy'}`, verdict, c, () => script(c, faulty))
  }
  for (const release of on) {
    play(release, true, want)
    play(release, false, healthy)
  }
  for (const release of immune) play(release, true, 'nothing')
}

// Motion

twins('starved', 'moves further apart than their glide', (c, faulty) => {
  c.display({ glide: faulty ? 2 : 5 })
  c.repeat(12, 5, () => c.move(9, 1))
})

twins('starved', 'frames further apart than their blend', (c, faulty) => {
  c.display()
  c.repeat(12, 5, i => c.set(9, { delay: 0, duration: faulty ? 2 : 5, shift: i + 1 }))
})

/** @type {(c: Connection, steps: number) => void} */
const graze = (c, steps) => c.repeat(steps, 3, () => c.move(5, 0.5))

twins('starved', 'the server stalls, or the cow rests', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  graze(c, 10)
  c.wait(12, faulty)
  graze(c, 20)
})

twins('starved', 'the link stalls', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  graze(c, 10)
  if (faulty) c.congested(() => graze(c, 4))
  graze(c, 20)
})

twins('step-stutter', 'every fourth step is a tick late', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  c.repeat(24, 0, i => {
    if (c.protocol === 777) c.step(5, 0.5, 3)
    else c.move(5, 0.5)
    c.wait(faulty ? [3, 3, 4, 2][i % 4] : 3)
  })
}, { on: ['26.3'], immune: ['26.1'] })

twins('move-drift', 'deltas fall short of the true walk', (c, faulty) => {
  const absolute = x => c.protocol < 768 ? c.teleport(5, x) : c.sync(5, x)
  c.spawn(5, 'cow', 0)
  absolute(0)
  c.repeat(20, 3, () => c.move(5, faulty ? 0.375 : 0.5))
  absolute(10.5)
}, { on: ['1.21.1', '1.21.4'] })

twins('stale-base', 'a delta after a teleport, or after a sync', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  c.wait(5)
  if (faulty) c.teleport(5, 10)
  else c.sync(5, 10)
  c.wait(5)
  c.move(5, 0.25)
}, { on: ['1.21.3'], immune: ['1.21.1'] })

// The player

/** @type {(c: Connection, interrupt: () => void) => void} */
function sprint (c, interrupt) {
  c.speed = 0.25
  c.wait(30)
  interrupt()
  c.wait(10)
  c.speed = 0
}

twins('correction', 'set back, or sent elsewhere by /tp', (c, faulty) => {
  sprint(c, () => faulty ? c.place(c.was(4)) : c.place(100.5, { keepLook: true }))
}, { on: ['1.19.4', '1.21.4', '26.3'] })

twins('correction', 'an anticheat setback, or only its pings', (c, faulty) => {
  const ping = id => {
    c.server('ping', { id })
    c.client('pong', { id })
  }
  sprint(c, () => {
    ping(-1)
    if (faulty) c.place(c.was(4), { id: -918273, keepLook: true })
    ping(-2)
  })
})

twins('correction', 'a boat is set back', (c, faulty) => {
  const at = x => ({ x, y: 64, z: 0, yaw: 0, pitch: 0, onGround: false })
  c.spawn(5, 'oak_boat', 0)
  c.seat(5, 1)
  c.repeat(30, 1, i => c.client('vehicle_move', at(i / 4)))
  if (!faulty) return
  c.server('vehicle_move', at(6))
  c.client('vehicle_move', at(6))
})

twins('ack-stalled', 'a teleport is never confirmed', (c, faulty) => {
  c.place(100.5, { keepLook: true, answered: !faulty })
})

/** Sends a display to B + lead × (B − A) while the player walks and stops. @type {(c: Connection, lead: number) => void} */
function follow (c, lead) {
  c.display({ glide: 1 })
  c.repeat(240, 1, tick => {
    c.teleport(9, c.was() + lead * (c.was() - c.was(1)))
    c.speed = [0.25, 0.25, 0, -0.25, -0.25, 0][Math.floor(tick / 20) % 6]
  })
}

twins('follower-lag', 'sent to B, or to 2B - A', (c, faulty) => follow(c, faulty ? 0 : 1), { on: ['1.21.1', '1.21.4'] })

twins('follower-overshoot', 'a lead of four ticks, or of one', (c, faulty) => follow(c, faulty ? 4 : 1), { healthy: 'info' })

// Riding and lifetime

twins('unresolved-parent', 'the list comes before the vehicle', (c, faulty) => {
  c.display()
  c.seat(5, 9)
  c.spawn(5, 'cow', 0)
  if (!faulty) c.seat(5, 9)
})

twins('parent-dropped', 'a second rider replaces the list', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  c.spawn(6, 'chicken', 0)
  c.display()
  c.seat(5, 9)
  c.wait(20)
  c.seat(5, 6, ...(faulty ? [] : [9]))
})

twins('orphan', 'a tag outlives its cow, or gets another', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  c.spawn(6, 'cow', 3)
  c.display()
  c.seat(5, 9)
  c.wait(20)
  c.remove(5)
  if (!faulty) c.seat(6, 9)
  c.repeat(5, 20, i => c.set(9, { text: `Health ${i}` }))
})

twins('respawn-flicker', 'a sign is replaced every second, or edited', (c, faulty) => {
  c.display()
  c.repeat(5, 20, i => {
    if (!faulty) return c.set(9, { text: `Score ${i}` })
    c.remove(9 + i)
    c.spawn(10 + i, 'text_display', 0, { text: `Score ${i}` })
  })
})

// Displays

twins('ghost-replay', 'a start delay alone', (c, faulty) => {
  c.display()
  c.set(9, { delay: 0, duration: 10, shift: 2 })
  c.wait(30)
  c.set(9, faulty ? { delay: 0 } : { delay: 0, shift: 4 })
}, { on: ['1.20.1', '1.21.4'] })

twins('ghost-retimed', 'a long blend follows a short one', (c, faulty) => {
  c.display()
  c.set(9, { delay: 0, duration: 5, shift: 2 })
  c.wait(faulty ? 6 : 45)
  c.set(9, { delay: 0, duration: 40, shift: 0 })
}, { on: ['1.19.4'], immune: ['1.20.1'] })

twins('teleport-transform-desync', 'a translation cancels a move', (c, faulty) => {
  c.display(faulty ? {} : { glide: 2 })
  c.wait(5) // so that the translation is no late spawn data
  c.teleport(9, 3)
  c.set(9, faulty ? { shift: -3 } : { delay: 0, duration: 2, shift: -3 })
}, { on: ['1.21.5'], immune: ['1.21.4'] })

twins('late-join-blend', 'a spawn in a long blend, or among short frames', (c, faulty) => {
  c.display({ delay: 0, duration: faulty ? 200 : 1, shift: 5 })
  if (!faulty) c.repeat(20, 2, i => c.set(9, { delay: 0, duration: 2, shift: 5 + (i + 1) / 4 }))
}, { want: 'info' })

twins('blend-skipped', 'no start delay', (c, faulty) => {
  c.display()
  c.set(9, { ...(faulty ? {} : { delay: 0 }), duration: 10, shift: 2 })
})

twins('blend-skipped', 'two transforms in a tick', (c, faulty) => {
  c.display()
  c.set(9, { shift: -2 })
  c.wait(faulty ? 0 : 2)
  c.set(9, { delay: 0, duration: 10, shift: 2 })
})

twins('blend-skipped', 'a blend before the first tick', (c, faulty) => {
  c.spawn(9, 'text_display', 0, { text: 'Sign', shift: -2 })
  c.wait(faulty ? 0 : 2)
  c.set(9, { delay: 0, duration: 10, shift: 2 })
})

twins('blend-restarted', 'the same target in mid-glide, or after it', (c, faulty) => {
  c.display({ glide: 20 })
  c.repeat(2, faulty ? 10 : 30, () => c.teleport(9, 8))
}, { on: ['1.21.8'], immune: ['1.21.9'] })

twins('blend-restarted', 'the duration after the move, or before', (c, faulty) => {
  c.display({ glide: 2 })
  if (!faulty) c.set(9, { glide: 20 })
  c.teleport(9, 8)
  if (faulty) c.set(9, { glide: 20 })
})

twins('rig-mismatch', 'one part of four blends more slowly', (c, faulty) => {
  const parts = [10, 11, 12, 13]
  c.spawn(5, 'cow', 0)
  for (const id of parts) c.spawn(id, 'text_display', 0, { text: 'Part' })
  c.seat(5, ...parts)
  c.wait(5)
  c.repeat(15, 4, i => parts.forEach(id => c.set(id, { delay: 0, duration: faulty && id === 13 ? 8 : 4, shift: (i + 1) / 2 })))
})

twins('culled-while-visible', 'a slide out of the culling box', (c, faulty) => {
  c.display({ width: faulty ? 1 : 16, height: 2 })
  c.set(9, { delay: 0, duration: 10, shift: 5 })
})

// Limits and waste

twins('text-too-long', 'either side of 32,000 characters', (c, faulty) => {
  c.display({ text: 'a'.repeat(faulty ? 33000 : 31000) })
}, { on: ['1.20.1', '1.21.4'] })

twins('glide-out-of-range', '60 ticks, or 59', (c, faulty) => c.display({ glide: faulty ? 60 : 59 }))

twins('bad-metadata', 'a translation at its index of 1.20.1', (c, faulty) => {
  c.display()
  c.wait(5) // so that the translation is no late spawn data
  c.server('entity_metadata', { entityId: 9, metadata: [{ key: faulty ? 10 : 11, type: 'vector3', value: { x: 1, y: 0, z: 0 } }] })
}, { immune: ['1.20.1'] })

twins('bad-metadata', 'not a number', (c, faulty) => c.display({ shift: faulty ? NaN : 1 }))

twins('redundant-update', 'the same text in every tick', (c, faulty) => {
  c.display()
  c.repeat(200, 1, i => c.set(9, { text: faulty ? 'Sign' : `Sign ${i}` }))
}, { want: 'info' })

twins('unknown-entity', 'moves after the removal', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  if (faulty) c.remove(5)
  graze(c, 5)
}, { want: 'info' })

// The tap's own health

twins('undecoded', 'a packet cut short', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  const move = c.encode(false, 'rel_entity_move', { entityId: 5, dX: 1, dY: 0, dZ: 0, onGround: true })
  c.raw(false, faulty ? move.subarray(0, 4) : move)
})

twins('open-bundle', '4,097 packets, or 4,096', (c, faulty) => {
  c.spawn(5, 'cow', 0)
  c.server('bundle_delimiter', {})
  c.repeat(faulty ? 4097 : 4096, 0, i => c.server('entity_head_rotation', { entityId: 5, headYaw: i % 100 }))
  c.server('bundle_delimiter', {})
})

add('unknown-version', 'a snapshot', 'warning', new Connection('1.21.4', 0x400000ff), () => {})
add('unknown-version', 'a release', 'nothing', new Connection('1.21.4'), () => {})

console.log(JSON.stringify(scenes))
