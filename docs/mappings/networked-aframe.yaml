# Updates relayed between clients, with parents and Euler angles, as in networked-aframe.
updates: events
client: geckos
set: {clock: arrival}
rules:
  - event: [broadcast, send]
    when: {type: [u, um]}
    entities: [data, data.d?]
    id: networkId
    type_from: template?
    pos: components.0
    rot: {euler_degrees: components.1?}
    parent: parent
  - {event: [broadcast, send], when: {type: r}, remove: data.networkId}
