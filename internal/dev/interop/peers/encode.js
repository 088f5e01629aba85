// Encodes packets with minecraft-protocol and prints, as a JSON line for each
// protocol, their bytes and the event that each should decode to.
'use strict'

const minecraftData = require('minecraft-data')
const { collect, standParts } = require('./samples')

// "1.21.2" and "1.21.7" would silently resolve to an older protocol.
const releases = ['1.19.4', '1.20.1', '1.20.2', '1.20.4', '1.20.6', '1.21.1', '1.21.3',
  '1.21.4', '1.21.5', '1.21.6', '1.21.8', '1.21.9', '1.21.11', '26.1']

const uuid = '00112233-4455-6677-8899-aabbccddeeff'
const xyz = { x: 1.5, y: -64.25, z: 3e6 }
const pos = [1.5, -64.25, 3e6]
const look = { yaw: -90, pitch: 45 }
const byteLook = { yaw: -64, pitch: 32 }
const motion = { dx: 0.5, dy: -1, dz: 2 }

/** @typedef {import('./samples').Sample} Sample */

/**
 * @param {string} release
 * @returns {{protocol: number, samples: Sample[]}}
 */
function connection (release) {
  const data = minecraftData(release)
  const protocol = data.version.version
  const { samples, server, client, enter } = collect(release)

  /** @type {(first: string, second: string) => string | object} */
  const text = (first, second) => protocol < 765
    ? JSON.stringify({ text: first, extra: [{ text: second, color: 'red' }] })
    : {
        type: 'compound',
        value: {
          text: { type: 'string', value: first },
          extra: { type: 'list', value: { type: 'compound', value: [{ text: { type: 'string', value: second }, bold: { type: 'byte', value: 1 } }] } }
        }
      }

  client('set_protocol', { protocolVersion: protocol, serverHost: 'localhost', serverPort: 25565, nextState: 2 }, { kind: 'handshake', protocol })
  enter('login')
  server('compress', { threshold: 256 })
  server('success', { uuid, username: 'Alex', properties: [], strictErrorHandling: true }, { kind: 'login', uuid, name: 'Alex' })
  if (protocol >= 764) {
    client('login_acknowledged', {})
    enter('configuration')
    server('keep_alive', { keepAliveId: 5n }, { kind: 'probe', token: 5, keep_alive: true })
    server('transfer', { host: 'lobby', port: 25570 }, { kind: 'transfer', host: 'lobby', port: 25570 })
    server('finish_configuration', {})
    client('finish_configuration', {})
  }
  enter('play')

  /** @type {(name: string) => object} */
  const world = name => ({
    worldName: name,
    dimension: protocol < 766 ? 'minecraft:overworld' : 0,
    hashedSeed: 1n,
    gamemode: 0,
    previousGamemode: 0,
    portalCooldown: 0,
    copyMetadata: 0,
    worldState: { dimension: 0, name, hashedSeed: 1n, gamemode: 'survival', previousGamemode: 0, portalCooldown: 0, seaLevel: 63 }
  })
  server('login', { ...data.loginPacket, ...world('test:arena'), entityId: 77, enforcesSecureChat: false }, { kind: 'join', id: 77, dimension: 'test:arena' })
  server('respawn', world('test:end'), { kind: 'respawn', dimension: 'test:end' })

  const velocity = protocol < 773 ? { x: 8000, y: 0, z: -8000 } : { x: 1, y: 0, z: -1 }
  /** @type {(id: number, type: string) => void} */
  const spawn = (id, type) => server('spawn_entity',
    { entityId: id, objectUUID: uuid, type: data.entitiesByName[type].id, ...xyz, ...byteLook, headPitch: 16, objectData: 9, velocity },
    { kind: 'spawn', id, uuid, type, pos, vel: [1, 0, -1], ...look, head_yaw: 22.5, data: 9 })
  const entityId = 300
  const id = entityId
  spawn(id, 'pig')
  server('named_entity_spawn', { entityId: 8, playerUUID: uuid, ...xyz, ...byteLook }, { kind: 'spawn', id: 8, type: 'player', uuid, pos, ...look })
  server('spawn_entity_experience_orb', { entityId: 9, ...xyz, count: 3 }, { kind: 'spawn', id: 9, type: 'experience_orb', pos })

  const move = { entityId, dX: -32768, dY: 1, dZ: 4096, ...byteLook, onGround: true }
  const delta = [-32768, 1, 4096]
  server('rel_entity_move', move, { kind: 'move', id, has_pos: true, has_look: false, delta, on_ground: true })
  server('entity_move_look', move, { kind: 'move', id, has_pos: true, has_look: true, delta, ...look, on_ground: true })
  server('entity_look', { ...move, onGround: false }, { kind: 'move', id, has_pos: false, has_look: true, delta: [0, 0, 0], ...look, on_ground: false })
  const modern = protocol >= 768
  const flags = protocol < 766 ? 0x11 : { x: true, pitch: true, dy: modern }
  const extras = modern ? { vel: [0.5, -1, 2], relative: 0x51 } : { vel: [0, 0, 0] }
  server('entity_teleport', { entityId, ...xyz, ...motion, ...(modern ? look : byteLook), flags, onGround: true },
    { kind: 'teleport', id, pos, ...look, relative: 0, ...extras, on_ground: true })
  server('sync_entity_position', { entityId, ...xyz, ...motion, ...look, onGround: true }, { kind: 'sync', id, pos, ...look, on_ground: true })
  server('entity_velocity', { entityId, velocity }, { kind: 'velocity', id, vel: [1, 0, -1] })
  server('entity_head_rotation', { entityId, headYaw: -128 }, { kind: 'head_turn', id, yaw: -180 })
  server('set_passengers', { entityId, passengers: [77, -5] }, { kind: 'passengers', id, riders: [77, -5] })
  server('collect', { collectedEntityId: 9, collectorEntityId: 77, pickupItemCount: 2 }, { kind: 'pickup', id: 9, collector: 77, count: 2 })
  // Minecart steps are left out: minecraft-data writes their numbers too narrow.

  server('position', { teleportId: -7, ...xyz, ...motion, ...look, flags }, { kind: 'player_teleport', teleport_id: -7, pos, ...look, relative: 0x11, ...extras })
  server('player_rotation', { ...look, relativeYaw: false, relativePitch: true }, { kind: 'player_turn', ...look, relative: protocol < 773 ? 0 : 0x10 })
  server('vehicle_move', { ...xyz, ...look }, { kind: 'vehicle_move', pos, ...look })
  const step = { ...xyz, ...look, onGround: true, flags: { onGround: true, hasHorizontalCollision: true } }
  client('teleport_confirm', { teleportId: -7 }, { kind: 'confirm', teleport_id: -7, has_pos: false })
  client('position', step, { kind: 'player_move', has_pos: true, has_look: false, pos, on_ground: true })
  client('position_look', step, { kind: 'player_move', has_pos: true, has_look: true, pos, ...look, on_ground: true })
  client('look', step, { kind: 'player_move', has_pos: false, has_look: true, ...look, on_ground: true })
  client('flying', { onGround: false, flags: { hasHorizontalCollision: true } }, { kind: 'player_move', has_pos: false, has_look: false, on_ground: false })
  client('vehicle_move', step, { kind: 'vehicle_move', pos, ...look, on_ground: protocol >= 769 })
  client('tick_end', {}, { kind: 'tick_end' })
  const command = { command: 'tp 1 2 3', timestamp: 1n, salt: 1n, argumentSignatures: [], messageCount: 0, acknowledged: Buffer.alloc(3), checksum: 0 }
  client('chat_command', command, { kind: 'command', name: 'tp' })
  client('chat_command_signed', command, { kind: 'command', name: 'tp' })

  server('update_time', { age: 1234n, time: 6n, tickDayTime: true, clockUpdates: [{ id: 0, totalTicks: 70000, partialTick: 0, rate: 1 }] }, { kind: 'game_time', ticks: 1234 })
  server('set_ticking_state', { tick_rate: 2.5, is_frozen: true }, { kind: 'tick_rate', rate: 2.5, frozen: true })
  server('step_tick', { tick_steps: 4 }, { kind: 'tick_step', ticks: 4 })
  server('unload_chunk', { chunkX: -3, chunkZ: 4 }, { kind: 'chunk', x: -3, z: 4, loaded: false })
  server('ping', { id: -2 }, { kind: 'probe', token: -2 })
  client('pong', { id: -2 }, { kind: 'probe', token: -2, answer: true })
  client('keep_alive', { keepAliveId: 5n }, { kind: 'probe', token: 5, keep_alive: true, answer: true })
  /** @type {(name: string) => object} */
  const listed = name => ({
    uuid,
    player: { name, properties: [{ name: 'textures', value: 'e30=', signature: 'c2ln' }] },
    chatSession: { uuid, publicKey: { expireTime: 1n, keyBytes: Buffer.alloc(5), keySignature: Buffer.alloc(7) } },
    gamemode: 1,
    listed: 1,
    latency: 300,
    displayName: text('a', 'b'),
    listPriority: 500,
    showHat: true
  })
  const parts = ['add_player', 'initialize_chat', 'update_game_mode', 'update_listed', 'update_latency', 'update_display_name', 'update_hat', 'update_list_order']
  server('player_info', { action: Object.fromEntries(parts.map(part => [part, true])), data: [listed('Alex'), listed('Kai')] },
    { kind: 'player_list', players: [{ uuid, name: 'Alex' }, { uuid, name: 'Kai' }] })
  server('player_remove', { players: [uuid] }, { kind: 'player_list', players: [{ uuid }], remove: true })

  /** @type {(type: string, entries: [number | string, string, unknown][], want: object) => void} */
  const metadata = (type, entries, want) => {
    spawn(id, type)
    const keys = data.entitiesByName[type].metadataKeys
    const values = entries.map(([key, type, value]) => ({ key: typeof key === 'number' ? key : keys.indexOf(key), type, value }))
    server('entity_metadata', { entityId, metadata: values }, { kind: 'metadata', id, partial: null, mismatches: null, ...want })
  }
  const shift = protocol < 764 ? 0 : 1
  const stack = { present: true, itemId: data.itemsByName.diamond.id, itemCount: 3, addedComponentCount: 0, removedComponentCount: 0, components: [], removeComponents: [] }
  metadata('text_display', [
    [22 + shift, 'component', text('§aHé', 'llo')], [23 + shift, 'int', 200], [8, 'int', -1], [9, 'int', 20],
    ...(shift ? [[10, 'int', 3]] : []),
    [10 + shift, 'vector3', { x: 1, y: 2, z: 3 }], [11 + shift, 'vector3', { x: 4, y: 5, z: 6 }],
    [12 + shift, 'quaternion', { x: 0.5, y: -0.5, z: 0.25, w: 1 }], [13 + shift, 'quaternion', { x: 1, y: 0, z: 0, w: 0 }],
    [14 + shift, 'byte', 3], [15 + shift, 'int', 240], [16 + shift, 'float', 0.5], [17 + shift, 'float', 1.5],
    [18 + shift, 'float', 2.5], [19 + shift, 'float', 3.5], [20 + shift, 'float', 4.5], [21 + shift, 'int', 255]
  ], {
    content: 'Héllo',
    style: true,
    start_interpolation: -1,
    interpolation_duration: 20,
    teleport_duration: shift ? 3 : null,
    translation: [1, 2, 3],
    scale: [4, 5, 6],
    left_rotation: [0.5, -0.5, 0.25, 1],
    right_rotation: [1, 0, 0, 0],
    billboard: 'center',
    brightness: 240,
    view_range: 0.5,
    shadow_radius: 1.5,
    shadow_strength: 2.5,
    width: 3.5,
    height: 4.5,
    glow_color_override: 255
  })
  metadata('item_display', [[22 + shift, 'item_stack', stack], [9, 'int', 2]], { content: 'diamond', interpolation_duration: 2 })
  metadata('block_display', [[22 + shift, 'block_state', data.blocksByName.copper_block.defaultState]], { content: 'copper_block' })
  metadata('item', [[8, 'item_stack', stack]], { content: 'diamond', count: 3 })
  metadata('armor_stand', [...standParts.map((part, i) => [part, 'rotations', { pitch: i, yaw: 2, roll: -3 }]), ['client_flags', 'byte', 0x15], ['health', 'float', 20]],
    { ...Object.fromEntries(standParts.map((part, i) => [part, [i, 2, -3]])), baby: true, marker: true, arms: true, no_base_plate: false, skipped: [9] })
  metadata('armor_stand', [[14, 'byte', 0x10]], { marker: null, mismatches: [{ index: 14, field: 'sleeping_pos', want: 'optional_block_pos', got: 'byte' }] })
  metadata('armor_stand', [[22, 'byte', 1]], protocol < 766 ? { skipped: [22] } : { mismatches: [{ index: 22, field: '', want: '', got: 'byte' }] })
  metadata('interaction', [['width', 'float', 1.5], ['height', 'float', 2.5], ['response', 'boolean', true]], { width: 1.5, height: 2.5, skipped: [10] })
  metadata('interaction', [['width', 'int', 2]], { width: null, mismatches: [{ index: 8, field: 'width', want: 'float', got: 'int' }] })
  const worn = { slot: 'head', item: 'diamond' }
  /** @type {(item: object, want: object) => void} */
  const equip = (item, want) => server('entity_equipment', { entityId, equipments: [{ slot: 5, item }, { slot: 1, item: { present: false, itemCount: 0 } }] }, { kind: 'equipment', id, ...want })
  equip(stack, { items: [worn, { slot: 'offhand', item: '' }], partial: null })
  metadata('villager', [
    ['villager_data', 'villager_data', { villagerType: 1, villagerProfession: 2, level: 3 }],
    ['sleeping_pos', 'optional_block_pos', { x: 1, y: 2, z: 3 }], ['health', 'float', 20],
    [0, 'byte', 0x20], [2, 'optional_component', text('B', 'o')], [6, 'pose', 5], ['baby', 'boolean', true]
  ], { flags: 0x20, custom_name: 'Bo', pose: 5, baby: true, translation: null })

  server('entity_destroy', { entityIds: [id, 9] }, { kind: 'remove', ids: [id, 9] })
  server('kick_disconnect', { reason: text('By', 'e') }, { kind: 'disconnect', reason: 'Bye' })
  server('start_configuration', {}, { kind: 'reconfigure' })
  return { protocol, samples }
}

for (const release of releases) console.log(JSON.stringify(connection(release)))
