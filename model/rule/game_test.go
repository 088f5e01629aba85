package rule

import "testing"

func TestOnlyKeepsTheParagraphsOfOneGame(t *testing.T) {
	const text = "For all.\nIn Minecraft: blocks.\nIn WebSocket games: frames."
	for game, want := range map[Game]string{"": text, Minecraft: "For all. Blocks.", WebSocket: "For all. Frames."} {
		if got := game.Only(text); got != want {
			t.Errorf("%q: %q, want %q", game, got, want)
		}
	}
}
