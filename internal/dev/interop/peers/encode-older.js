// As encode.js, for the releases before 1.19.4.
'use strict'

const minecraftData = require('minecraft-data')
const { collect, standParts } = require('./samples')

const releases = ['1.8.8', '1.12.2', '1.13', '1.13.1', '1.13.2', '1.14', '1.14.1', '1.14.3', '1.14.4', '1.15', '1.15.1', '1.15.2',
  '1.16', '1.16.1', '1.16.2', '1.16.3', '1.16.5', '1.17', '1.17.1', '1.18', '1.18.2', '1.19', '1.19.2', '1.19.3']

const uuid = '00112233-4455-6677-8899-aabbccddeeff'
const pos = [1.5, -64.25, 3e6]
const exact = { x: pos[0], y: pos[1], z: pos[2] }
const look = { yaw: -90, pitch: 45 }
const byteLook = { yaw: -64, pitch: 32 }
const velocity = { x: 8000, y: 0, z: -8000 }
const vel = [1, 0, -1]
const nbt = { type: 'compound', name: '', value: { height: { type: 'int', value: 256 } } }

/** @typedef {import('./samples').Sample} Sample */

/**
 * @param {string} release
 * @returns {{protocol: number, samples: Sample[]}}
 */
function connection (release) {
  const data = minecraftData(release)
  const protocol = data.version.version
  const fixed = protocol === 47
  const { samples, server, client, enter } = collect(release)

  client('set_protocol', { protocolVersion: protocol, serverHost: 'localhost', serverPort: 25565, nextState: 2 }, { kind: 'handshake', protocol })
  enter('login')
  server('success', { uuid, username: 'Alex', properties: [] }, { kind: 'login', uuid, name: 'Alex' })
  enter('play')

  const world = {
    dimension: protocol < 735 ? -1 : protocol >= 751 && protocol < 759 ? nbt : 'test:kind',
    worldName: 'minecraft:the_nether',
    worldType: 'test:kind',
    worldNames: ['a:b'],
    dimensionCodec: nbt,
    hashedSeed: 1n,
    levelType: 'flat',
    ...Object.fromEntries(['gameMode', 'gamemode', 'previousGameMode', 'previousGamemode', 'difficulty', 'maxPlayers', 'viewDistance', 'simulationDistance'].map(key => [key, 1]))
  }
  server('login', { ...world, entityId: 77 }, { kind: 'join', id: 77, dimension: world.worldName })
  server('respawn', world, { kind: 'respawn', dimension: world.worldName })

  const xyz = fixed ? { x: pos[0] * 32, y: pos[1] * 32, z: pos[2] * 32 } : exact
  const id = 300
  const body = { entityId: id, objectUUID: uuid, entityUUID: uuid, ...xyz, ...byteLook, headPitch: 16, objectData: 9, velocity, metadata: [] }
  // Before 1.14 objects have ids of their own, and those of 1.13's mobs are written out here because minecraft-data mixes the two.
  server('spawn_entity', { ...body, type: protocol < 477 ? 1 : data.entitiesByName.boat.id }, { kind: 'spawn', id, type: 'boat', pos, vel, ...look, data: 9 })
  const pig = protocol <= 340 ? 90 : protocol < 477 ? 51 : data.entitiesByName.pig.id
  server(protocol < 759 ? 'spawn_entity_living' : 'spawn_entity', { ...body, type: pig }, { kind: 'spawn', id, type: 'pig', pos, vel, ...look, head_yaw: 22.5 })
  server('named_entity_spawn', { ...body, entityId: 8, playerUUID: uuid, currentItem: 0 }, { kind: 'spawn', id: 8, type: 'player', uuid, pos, ...look })
  server('spawn_entity_experience_orb', { entityId: 9, ...xyz, count: 3 }, { kind: 'spawn', id: 9, type: 'experience_orb', pos })
  server('spawn_entity_painting', { entityId: 10, entityUUID: uuid, title: protocol <= 340 ? 'Kebab' : 3, location: { x: -5, y: 70, z: 9 }, direction: 2 },
    { kind: 'spawn', id: 10, type: 'painting', pos: [-5, 70, 9] })

  const move = { entityId: id, dX: -128, dY: 1, dZ: 32, ...byteLook, onGround: true }
  const delta = [-128, 1, 32].map(units => fixed ? units * 128 : units)
  server('rel_entity_move', move, { kind: 'move', id, has_pos: true, has_look: false, delta, on_ground: true })
  server('entity_move_look', move, { kind: 'move', id, has_pos: true, has_look: true, delta, ...look })
  server('entity_look', move, { kind: 'move', id, has_pos: false, has_look: true, ...look })
  server('entity_teleport', { ...body, onGround: true }, { kind: 'teleport', id, pos, ...look, on_ground: true })
  server('entity_velocity', body, { kind: 'velocity', id, vel })
  server('entity_head_rotation', { entityId: id, headYaw: -128 }, { kind: 'head_turn', id, yaw: -180 })
  server('set_passengers', { entityId: id, passengers: [8] }, { kind: 'passengers', id, riders: [8] })
  if (fixed) {
    server('attach_entity', { entityId: 8, vehicleId: id, leash: false }, { kind: 'passengers', id, riders: [8] })
    server('attach_entity', { entityId: 8, vehicleId: -1, leash: false }, { kind: 'passengers', id, riders: [] })
  }
  server('collect', { collectedEntityId: 9, collectorEntityId: 77, pickupItemCount: 2 }, { kind: 'pickup', id: 9, collector: 77 })

  const stack = { present: true, blockId: 1, itemId: 1, itemCount: 3, itemDamage: 0, nbtData: nbt }
  const types = data.protocol.types.entityMetadataItem[1].fields
  /** @type {(key: number, type: string, value: unknown) => object} */
  const entry = (key, type, value) => ({ key, type: Number(Object.keys(types).find(number => types[number] === type)), value })
  server('entity_metadata', { entityId: id, metadata: [entry(25, 'slot', stack), entry(26, 'f32', 20), entry(0, 'i8', 0x20)] }, { kind: 'metadata', id, flags: 0x20, partial: null })

  server('entity_equipment', { entityId: id, slot: fixed ? 4 : 5, item: stack, equipments: [{ slot: 5, item: stack }] },
    { kind: 'equipment', id, items: [{ slot: 'head', item: 'stone' }] })

  server('spawn_entity', { ...body, type: protocol < 477 ? 78 : data.entitiesByName.armor_stand.id }, { kind: 'spawn', id, type: 'armor_stand' })
  const flagsAt = fixed ? 10 : protocol < 477 ? 11 : protocol < 573 ? 13 : protocol < 755 ? 14 : 15
  const healthAt = fixed ? 6 : protocol < 477 ? 7 : protocol < 755 ? 8 : 9
  const rotations = Number(Object.keys(types).find(number => JSON.stringify(types[number]).includes('"roll"')))
  const poses = standParts.map((_, i) => ({ key: flagsAt + 1 + i, type: rotations, value: { pitch: i, yaw: 2, roll: -3 } }))
  server('entity_metadata', { entityId: id, metadata: [entry(healthAt, 'f32', 20), entry(flagsAt, 'i8', 0x18), ...poses] },
    { kind: 'metadata', ...Object.fromEntries(standParts.map((part, i) => [part, [i, 2, -3]])), marker: true, no_base_plate: true, skipped: [healthAt], mismatches: null })
  server('entity_metadata', { entityId: id, metadata: [entry(flagsAt + 1, 'i8', 1)] },
    { kind: 'metadata', mismatches: [{ index: flagsAt + 1, field: 'head_pose', want: 'rotations', got: 'byte' }] })

  server('position', { teleportId: 1, ...exact, ...look, flags: 0x11 }, { kind: 'player_teleport', teleport_id: 1, pos, ...look, relative: 0x11 })
  client('teleport_confirm', { teleportId: 1 }, { kind: 'confirm', teleport_id: 1 })
  client('position', { ...exact, onGround: true }, { kind: 'player_move', has_pos: true, has_look: false, pos, on_ground: true })
  client('look', { ...look, onGround: true }, { kind: 'player_move', has_pos: false, has_look: true, ...look })
  client('chat', { message: '/tp 1 2 3' }, { kind: 'command', name: 'tp' })
  server('update_time', { age: 1234n, time: 6n }, { kind: 'game_time', ticks: 1234 })
  server('keep_alive', { keepAliveId: fixed ? 5 : 5n }, { kind: 'probe', token: 5, keep_alive: true })
  server('unload_chunk', { chunkX: -3, chunkZ: 4 }, { kind: 'chunk', x: -3, z: 4, loaded: false })
  if (protocol < 761) {
    const listed = { uuid, name: 'Kai', properties: [{ name: 'textures', value: 'e30=', signature: 'c2ln' }], gamemode: 1, ping: 300, displayName: '"a"' }
    server('player_info', { action: 'add_player', data: [listed, listed] }, { kind: 'player_list', players: [{ uuid, name: 'Kai' }, { uuid, name: 'Kai' }] })
  }
  server('destroy_entity', { entityId: id }, { kind: 'remove', ids: [id] })
  server('entity_destroy', { entityIds: [id, 9] }, { kind: 'remove', ids: [id, 9] })
  server('kick_disconnect', { reason: '{"text":"Bye"}' }, { kind: 'disconnect', reason: 'Bye' })
  return { protocol, samples }
}

for (const release of releases) console.log(JSON.stringify(connection(release)))
