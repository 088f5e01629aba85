# Socket.IO with several arguments and no stamp, as in agar.io-clone.
client: raw
rules:
  - event: serverTellPlayerMove
    self: id
    entities: [$args.0, $args.1]
    type: player
    pos: [x, y]
    full: true
  # Cells have no id, and are in world coordinates although they are nested.
  - event: serverTellPlayerMove
    entities: $args.1.*.cells
    id: [^.id, $key]
    parent: ^.id
    coordinates: world
    pos: [x, y]
    full: true
  # Ejected mass has its owner's id.
  - event: serverTellPlayerMove
    entities: $args.3
    prefix: mass-
    type: mass
    pos: [x, y]
    full: true
