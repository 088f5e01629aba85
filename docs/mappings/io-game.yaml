# Socket.IO, with everything in range listed in each update, as in example-.io-game.
client: geckos
set: {clock: first}
rules:
  - event: update
    time: t
    self: me.id
    entities: [me, others, bullets]
    pos: [x, y]
    rot: {radians: direction}
    full: true
