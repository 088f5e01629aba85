# Tuples, alone or in a list, whose moves are destinations, as in BrowserQuest.
batch: $
unparsed: skip # the bare word "go"
updates: events
unit: tiles
client: walk
set: {speed: 8}
rules:
  - {when: {0: 1}, self: 1, id: 1, label: 2, pos: [3, 4], type: player}
  - {when: {0: 2}, id: 1, type_from: 2, pos: [3, 4]}
  - {when: {0: 4}, id: 1, pos: [2, 3]}
  - {dir: c2s, when: {0: 4}, id: $self, pos: [1, 2]} # the server never echoes it
  - {when: {0: [3, 22]}, remove: 1}
