# MessagePack tuples of [packet, data] that carry only the changed keys, as in Hyperfy.
# The numbers differ between its releases: take them from 'ticktap map FILE'.
codec: msgpack
updates: events
client: geckos
set: {clock: arrival, delay: 187.5ms}
rules:
  - {when: {0: 0}, self: 1.id, entities: 1.entities, type_from: type?, pos: position, rot: quaternion?}
  - {when: {0: 6}, entities: 1, type_from: type?, pos: position, rot: quaternion?}
  - when: {0: 7}
    entities: 1
    pos: p
    rot: q?
    teleport: t
    parent: ef.anchorId # entityId:nodeId
    parent_until: ":"
    coordinates: world
  - {when: {0: 7}, entities: 1, pos: position?, rot: quaternion?} # apps
  - {when: {0: 9}, remove: 1}
