package rule

// The rules on the tap's own health. The game is not affected by what they find.
var (
	Undecoded = &Rule{
		Name: "undecoded", Severity: Warning, Certainty: Exact,
		Sees:     "Nothing, unless the client can't read it either.",
		Cause:    "A message that ticktap ought to understand is malformed, or is past a limit on nesting, values or entities. It was forwarded and recorded as it was.",
		Harmless: "Messages that say nothing about movement, which ticktap skips.",
		Fix:      "Check what wrote the message. Positions that it carried are missing from the analysis.",
	}
	MisspeltKey = &Rule{
		Name: "misspelt-key", Severity: Warning, Certainty: Heuristic,
		Sees:     "Nothing, but ticktap misses what the key says.",
		Cause:    "A message of the native stream lacks a key, and has a near miss of it with a value of the right kind: in another case, with a typo, or under a common name such as \"position\" for \"pos\".",
		Harmless: "Other unknown keys, and a near miss that stands beside the right key.",
		Fix:      "Rename the key. If it means something else, give it a name that is less like ticktap's.",
	}
	Unmapped = &Rule{
		Name: "unmapped", Severity: Warning, Certainty: Heuristic,
		Sees:     "Nothing: the traffic is forwarded and recorded.",
		Cause:    "The messages are neither the native stream nor Colyseus nor Vixen, and nothing in them has looked like movement. The finding lists their shapes, or for raw binary their opcodes. Or a native stream has placed nothing, and the finding lists its keys. With --decoder, none of its lines placed an entity. Or a Vixen game has components that no --components FILE describes.",
		Harmless: "A lobby that comes before the game: the guess is made as soon as things move.",
		Fix:      "Run 'ticktap map FILE' to see the messages' shapes, and write a mapping for --map, with a layout if they are raw binary. Anything else needs --decoder.",
	}
	UnusedRule = &Rule{
		Name: "unused-rule", Severity: Warning, Certainty: Exact,
		Sees:     "Nothing.",
		Cause:    "By the end of the connection, a rule of the mapping had matched no message, or one of its paths had never led to anything.",
		Harmless: "The rules of a guessed mapping, and paths that end in a question mark.",
		Fix:      "Compare the rule's event, conditions and paths with the shapes that 'ticktap map FILE' prints, or delete it.",
	}
	OpenBundle = &Rule{
		Name: "open-bundle", Severity: Warning, Certainty: Exact,
		Sees:     "The world freezes, or the client disconnects.",
		Cause:    "A bundle stayed open for over 2 s, or grew past 4,096 packets. The client applies nothing until it closes.",
		Harmless: "A bundle that closes in time, however many reads it spans.",
		Fix:      "Send bundle delimiters in pairs, with at most 4,096 packets between them.",
	}
	UnknownVersion = &Rule{
		Name: "unknown-version", Severity: Warning, Certainty: Exact,
		Sees:     "Nothing: the traffic is forwarded and recorded.",
		Cause:    "The client's protocol number is not in ticktap's tables, so only packets are counted. Or the tables that --as-version names don't fit: at least five packets of play, and one in a hundred, are malformed.",
		Harmless: "A status ping from the server list, whatever its version.",
		Fix:      "Name the nearest known release with --as-version, join with a supported version of the game, or open the recording with a ticktap that knows this one.",
	}
	Encrypted = &Rule{
		Name: "encrypted", Severity: Warning, Certainty: Exact,
		Sees:     "Nothing: the traffic is forwarded and recorded.",
		Cause:    "The server encrypted the connection, as it does in online mode, and the recording was made without the key, as a packet capture is. Nothing after that can be read.",
		Harmless: "Compression, and encryption on a connection through ticktap mc. Both are undone.",
		Fix:      "Run ticktap login, and record through ticktap mc with 1.8 or later. Or set online-mode=false in server.properties on a test server.",
	}
	RecordingGap = &Rule{
		Name: "recording-gap", Severity: Warning, Certainty: Exact,
		Sees:     "Nothing: the game went on.",
		Cause:    "Traffic is missing from the recording: the disk fell behind the game, the file reached --max-size or is damaged, or a capture dropped packets. The finding says which. Positions are unknown until the server states them again.\nIn WebSocket games: also a message over 16 MiB, or a live --decoder that failed.",
		Harmless: "A silent server, and the simulated link's --loss. Both are recorded as they happened.",
		Fix:      "Record to a faster disk with room to spare, with a higher --max-size if it was reached, or capture again.",
	}
)

var healthRules = []*Rule{Undecoded, MisspeltKey, Unmapped, UnusedRule, OpenBundle, UnknownVersion, Encrypted, RecordingGap}
