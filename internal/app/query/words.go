package query

import (
	"encoding"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"ticktap/internal/app/kind"
	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/record"
)

// kinds are those of all events. A test keeps the list whole.
var kinds = strings.Fields(`bundle cart_path chunk command confirm correction disconnect equipment game_time handshake head_turn hello input
	join logged login mark metadata move passengers pickup player_list player_move player_teleport player_turn probe reconfigure remove
	respawn round_trip seen snapshot spawn sync teleport tick_end tick_rate tick_step transfer trouble vehicle_move velocity`)

// wordsFor returns all that a field can hold, or nil if that is open.
func wordsFor(field string) (words []string) {
	switch field {
	case "rule", "found":
		for _, r := range rule.All() {
			words = append(words, r.Name)
		}
	case "severity":
		words = []string{rule.Info.String(), rule.Warning.String(), rule.Error.String()}
	case "state":
		for _, s := range []model.State{model.Idle, model.Interpolated, model.Extrapolated, model.Starved, model.Snapped, model.Correcting, model.Unresolved, model.Unknown} {
			words = append(words, string(s))
		}
	case "blame":
		words = []string{"server", "network", "setting", "client", "link"}
	case "symptom":
		words = []string{string(rule.Freeze), string(rule.Jump), string(rule.Judder), string(rule.Apart)}
	case "billboard":
		words = textsOf(event.BillboardCenter + 1)
	case "slot":
		words = textsOf(event.EquipmentSlot(event.EquipmentSlots))
	case "kind":
		words = kinds
	case "dir":
		words = []string{"s2c", "c2s"}
	}
	return words
}

// textsOf returns the names of the values below end.
func textsOf[T interface {
	~uint8 | ~int8 | ~int32 | ~int
	encoding.TextMarshaler
}](end T) (texts []string) {
	for value := T(0); value < end; value++ {
		text, _ := value.MarshalText() // each of them has a name
		texts = append(texts, string(text))
	}
	return texts
}

var awaitsWord = regexp.MustCompile(`(\w+)(?:\s*[=!]=\s*|\()$`)

// WordsAfter returns the quoted words that can follow the start of an expression, or nil if that is open.
func WordsAfter(start string) (quoted []string) {
	if m := awaitsWord.FindStringSubmatch(start); m != nil {
		for _, word := range wordsFor(m[1]) {
			quoted = append(quoted, strconv.Quote(word))
		}
	}
	return quoted
}

// Suits fails if the condition names an entity type that c's game doesn't have. Either may be nil.
func (f *Filter[Env]) Suits(c *replay.Connection) error {
	if f == nil || c == nil {
		return nil
	}
	return f.SuitsGame(c.Opening.Game)
}

// SuitsGame is [Filter.Suits] before there is a connection.
func (f *Filter[Env]) SuitsGame(game record.Game) error {
	types := kind.Of(game).Types
	if types == nil {
		return nil
	}
	for _, c := range f.compared {
		if c.field == "type" && !types.Has(c.text) {
			return hint.With(fmt.Errorf("%q, %w", f, c.never()), types.Advice)
		}
	}
	return nil
}

// CompileForEvents is [Compile] for a condition that [MatchEvent] will try, which sees no findings.
func CompileForEvents(source string) (*Filter[Subject], error) {
	f, err := Compile[Subject](source)
	if f != nil && f.Uses(Names[Finding]()...) {
		return nil, hint.With(errors.New("an event has no "+strings.Join(Names[Finding](), ", ")), "those are a finding's; 'ticktap report' gives each finding's packets")
	}
	return f, err
}
