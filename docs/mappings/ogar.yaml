# Raw little-endian binary with an opcode, as OgarII speaks it (protocol 6).
unit: pixels
client: geckos
set: {delay: 120ms, clock: arrival}
layouts:
  update:
    op: u8 = 0x10
    meals list u16: {eater: u32, eaten: u32}
    cells list until u32 0:
      id: u32
      pos list 2: i32
      size: u16
      flags: u8
      _color if flags & 2: bytes 3
      _skin if flags & 4: string until 0
      name if flags & 8: string until 0
    removed list u16: u32
  mine: {op: u8 = 0x20, id: u32}
rules:
  - {layout: update, entities: cells, pos: pos, label: name?, remove: [meals.*.eaten, removed]}
  - {layout: mine, self: id}
