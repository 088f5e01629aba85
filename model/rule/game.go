package rule

import (
	"slices"
	"strings"
)

// Game is a kind of game, by its name in a rule's text. The zero value stands for all.
type Game string

// The kinds of game.
const (
	Minecraft Game = minecraft
	WebSocket Game = webSocket
	Unreal    Game = unreal
)

var games = []Game{Minecraft, WebSocket, Unreal}

// Only returns what a rule's text says of this kind of game. A paragraph
// that begins as in "In Minecraft: " is about that kind alone.
func (g Game) Only(text string) string {
	if g == "" {
		return text
	}
	var kept []string
	for paragraph := range strings.SplitSeq(text, "\n") {
		if own, ok := strings.CutPrefix(paragraph, g.opening()); ok && own != "" {
			kept = append(kept, strings.ToUpper(own[:1])+own[1:])
		} else if !slices.ContainsFunc(games, func(other Game) bool { return strings.HasPrefix(paragraph, other.opening()) }) {
			kept = append(kept, paragraph)
		}
	}
	return strings.Join(kept, " ")
}

func (g Game) opening() string { return "In " + string(g) + ": " }
