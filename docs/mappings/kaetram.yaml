# Batches of [packet, opcode, data] with two levels of tags, as in Kaetram.
# The numbers differ between its releases: take them from 'ticktap map FILE'.
batch: $
updates: events
unit: tiles
client: walk
rules:
  - {when: {0: 5}, entities: 1, id: instance, label: name?, pos: [x, y]}
  - {when: {0: 11, 1: [4, 5]}, entities: 2, id: instance, pos: [x, y]}
  - {when: {0: 13}, remove: 1.instance}
