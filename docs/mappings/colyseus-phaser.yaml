# Colyseus needs no mapping for positions. This one adds the acknowledgement that
# the Phaser tutorial keeps in each player's tick, and that tutorial's smoothing.
framing: colyseus
silence: idle
client: lerp
rules:
  - event: $state
    self: $socket
    entities: players.*
    id: $key
    pos: [x, y]
    ack: tick? # unset until the first input
    full: true
  - {event: 0, input: tick}
