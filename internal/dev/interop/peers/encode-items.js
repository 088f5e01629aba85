// Encodes items with minecraft-protocol, and prints a JSON line for each protocol. Every component
// gets a bare value, and full ones that take each branch of its type in turn.
'use strict'

const minecraftData = require('minecraft-data')
const { createSerializer } = require('minecraft-protocol')

const releases = ['1.19.4', '1.20.1', '1.20.2', '1.20.4', '1.20.6', '1.21.1', '1.21.3',
  '1.21.4', '1.21.5', '1.21.6', '1.21.8', '1.21.9', '1.21.11', '26.1']
const turns = 6

const string = value => ({ type: 'string', value })
const compound = value => ({ type: 'compound', name: '', value })
const basics = {
  void: undefined,
  bool: true,
  i32: -2,
  f32: 1.5,
  f64: 2.5,
  varint: 300,
  string: 'test:word',
  UUID: '00112233-4455-6677-8899-aabbccddeeff',
  position: { x: 1, y: 2, z: 3 },
  anonymousNbt: compound({ text: string('word') }),
  anonOptionalNbt: compound({ text: string('word') })
}

const stackOf = (itemId, components) => ({
  present: true,
  itemId,
  itemCount: 2,
  components,
  addedComponentCount: components.length,
  removeComponents: [{ type: 'lore' }],
  removedComponentCount: 1
})

/** Makes a value of a ProtoDef type. In turn 0 it leaves out all that it can. */
function make (types, type, turn, depth = 0, siblings = {}) {
  const inner = (type, siblings) => make(types, type, turn, depth + 1, siblings)
  const full = turn > 0 && depth < 16
  const damage = { type: 'damage', data: 300 }
  if (type === 'Slot' || type === 'ItemStackTemplate') return type === 'Slot' && turn < 2 ? { itemCount: 0 } : stackOf(1, [damage])
  if (type === 'SlotComponent') return damage
  if (type === 'bool') return turn % 2 === 0
  if (typeof type === 'string') return type in basics ? basics[type] : inner(types[type])
  const [kind, args] = type
  switch (kind) {
    case 'container': {
      const value = {}
      for (const field of args) Object.assign(value, field.anon ? inner(field.type, value) : { [field.name]: inner(field.type, value) })
      return value
    }
    case 'array': return full ? [inner(args.type), inner(args.type)] : []
    case 'option': return full ? inner(args) : undefined
    case 'mapper': return Object.values(args.mappings)[turn % Object.keys(args.mappings).length]
    case 'switch': return inner(args.fields[siblings[args.compareTo]] ?? args.default ?? 'void')
    case 'registryEntryHolder': return turn < 3 ? { [args.baseName]: 200 } : { [args.otherwise.name]: inner(args.otherwise.type) }
    case 'registryEntryHolderSet': return turn % 2 ? { [args.base.name]: 'test:tag' } : { [args.otherwise.name]: [1, 300] }
  }
  throw new Error(`can't make a ${kind}`)
}

function items (release) {
  const data = minecraftData(release)
  const protocol = data.version.version
  const serializer = createSerializer({ state: 'play', isServer: true, version: release })
  // The library skips the 0 before an inline definition instead of writing it, so the buffer must start as zeros.
  const hex = (name, params) => {
    const buffer = Buffer.alloc(serializer.proto.sizeOf({ name, params }, 'packet'))
    serializer.proto.write({ name, params }, buffer, 0, 'packet')
    return buffer.toString('hex')
  }
  const diamond = data.itemsByName.diamond.id
  const samples = []
  const add = (item, sample) => samples.push({
    ...sample,
    metadata: hex('entity_metadata', {
      entityId: 7,
      metadata: [{ key: protocol < 764 ? 22 : 23, type: 'item_stack', value: item }, { key: 9, type: 'int', value: 5 }]
    }),
    equipment: hex('entity_equipment', { entityId: 8, equipments: [{ slot: 5, item }, { slot: 1, item: { present: false, itemCount: 0 } }] })
  })

  if (protocol < 766) {
    const display = compound({ Lore: { type: 'list', value: { type: 'string', value: ['a'] } }, Name: string('{"text":"§aArm"}') })
    const CustomModelData = { type: 'int', value: 12 }
    const labelled = (label, value) => add({ ...stackOf(diamond, []), nbtData: compound(value) }, { label })
    labelled('', { Name: string('not here') })
    labelled('Arm', { display })
    labelled('diamond#12', { CustomModelData })
    labelled('Arm#12', { display, CustomModelData })
    return { protocol, samples }
  }

  const labelled = (label, values) => add(stackOf(diamond, Object.entries(values).map(([type, data]) => ({ type, data }))), { label })
  const names = { item_name: string('Bone'), custom_name: compound({ text: string('Arm') }) }
  const lists = { floats: [12.5, 3], flags: [true], strings: [], colors: [255] }
  labelled('Bone', { item_name: names.item_name })
  labelled('Arm', names)
  if (protocol < 768) labelled('Arm#12', { ...names, custom_model_data: 12 })
  if (protocol >= 768) labelled('demon/arm', { ...names, item_model: 'test:demon/arm' })
  if (protocol >= 769) {
    labelled('diamond#12.5', { custom_model_data: lists })
    labelled('red', { ...names, custom_model_data: { ...lists, strings: ['red', 'big'] } })
    labelled('arm', { custom_model_data: { ...lists, strings: ['red'] }, item_model: 'arm' })
  }
  const { types } = data.protocol
  for (const [component, type] of Object.entries(types.SlotComponent[1][1].type[1].fields)) {
    for (let turn = 0; turn < turns; turn++) {
      add(stackOf(diamond, [{ type: component, data: make(types, type, turn) }, { type: 'custom_name', data: string('Arm') }]), { component })
    }
  }
  return { protocol, samples }
}

for (const release of releases) console.log(JSON.stringify(items(release)))
