# Nakama's JSON envelope. The payload is the game's own, in base64: here {"x": 1, "y": 2}.
updates: events
client: geckos # which never snaps, whatever the world's unit
rules:
  - when: {match_data.op_code: 1}
    unwrap: match_data.data
    id: $.match_data.presence.user_id
    label: $.match_data.presence.username?
    pos: [x, y]
  - remove: match_presence_event.leaves.*.user_id
