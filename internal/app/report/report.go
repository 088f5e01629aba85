// Package report writes the results of an analysis for people and programs.
package report

import (
	"strconv"
	"time"

	"ticktap/internal/app/kind"
	"ticktap/internal/app/verdict"
	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/record"
)

// schema is the version of the JSON output. Fields may be added without raising it.
const schema = 1

// Report sums up a recording.
type Report struct {
	Schema   int      `json:"schema"`
	Duration Millis   `json:"duration_ms"`
	Warnings []string `json:"warnings,omitempty"`
	// Incomplete says where traffic is first known to be missing.
	Incomplete  string       `json:"incomplete,omitempty"`
	Connections []Connection `json:"connections"`

	// Smoothness is for a comparison, and may be nil.
	Smoothness *Smoothness `json:"-"`

	name string
	// from is where a clip's window starts.
	from    time.Duration
	results []*replay.Connection
	ignored []verdict.Ignored
}

// Connection sums up one client's traffic.
type Connection struct {
	ID       int           `json:"id"`
	Kind     record.Game   `json:"kind"`
	Source   record.Source `json:"source"`
	Protocol int           `json:"protocol,omitempty"`
	Version  string        `json:"version,omitempty"`
	// Client names the client whose behaviour is assumed.
	Client  string `json:"client"`
	Assumes string `json:"assumes,omitempty"`
	// Decoding says how a WebSocket game was read, where that isn't the native stream.
	Decoding string `json:"decoding,omitempty"`
	Guessed  bool   `json:"guessed,omitempty"`
	// Notes say how far the source can be trusted.
	Notes []string `json:"notes,omitempty"`
	URL   string   `json:"url,omitempty"`
	// Link is the simulated link's conditions at the end.
	Link Conditions `json:"link,omitzero"`
	// EarlierLinks are those that held before, if they changed.
	EarlierLinks []EarlierConditions `json:"earlier_links,omitempty"`
	// Kick is what a Minecraft server said as it disconnected the player.
	Kick        string `json:"kick,omitempty"`
	NeverJoined bool   `json:"never_joined,omitempty"`
	// Depth is the inputs awaiting acknowledgement at the end, for a client that predicts.
	Depth  model.Measure `json:"replay_depth"`
	Player string        `json:"player,omitempty"`
	Ping   model.Measure `json:"ping_ms"`
	// TPS is the server's ticks a second at the end.
	TPS      model.Measure  `json:"tps"`
	Entities int            `json:"entities"`
	Counters model.Counters `json:"counters"`
	// Unknown names the counters that this source can't tell.
	Unknown   []string    `json:"unknown"`
	Examined  Examined    `json:"examined"`
	NotJudged []NotJudged `json:"not_judged"`
	Segments  []Segment   `json:"segments"`
	// Corrections lists the latest of the player's, and of those that an engine reports.
	Corrections []Correction `json:"corrections"`
	// Teleports lists the latest that the server meant.
	Teleports []Teleport `json:"teleports"`
	Followers []Follower `json:"followers"`
	Cost      Cost       `json:"cost"`
	Findings  []Finding  `json:"findings"`

	title, link, self, unit, ending string
	ledger                          *model.Ledger
	// bodies counts the corrections of rigid bodies.
	bodies int
	// from and until bound the time in which the connection was seen.
	from, until time.Duration
}

// Finding is one episode of a fault.
type Finding struct {
	// Number counts from 1 across all the connections of the report.
	Number   int           `json:"number"`
	Rule     *rule.Rule    `json:"rule"`
	Severity rule.Severity `json:"severity"`
	Entity   string        `json:"entity,omitempty"`
	// Entities lists all that are affected, when there are several.
	Entities []string     `json:"entities,omitempty"`
	At       Millis       `json:"at_ms"`
	Until    Millis       `json:"until_ms"`
	Count    int          `json:"count"`
	Message  string       `json:"message"`
	Fix      string       `json:"fix"`
	Blame    string       `json:"blame,omitempty"`
	Symptom  rule.Symptom `json:"symptom,omitempty"`
	Basis    model.Basis  `json:"basis,omitempty"`
	// Numbers are the figures in Message, by name.
	Numbers map[string]model.Measure `json:"numbers,omitempty"`
	Packets []int                    `json:"packets"`

	// entityAt is when Entity first had the fault.
	entityAt time.Duration
}

// Millis is a time that JSON shows in whole milliseconds.
type Millis time.Duration

// MarshalJSON implements [json.Marshaler].
func (m Millis) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, time.Duration(m).Milliseconds(), 10), nil
}

func (m Millis) String() string { return timecode.Format(time.Duration(m)) }

// New sums up the recording called name, which play plays through s.
func New(name string, s *replay.Session, play func(*replay.Session) error) (*Report, error) {
	if err := play(s); err != nil {
		return nil, err
	}
	r := &Report{Schema: schema, Duration: Millis(s.Now()), Connections: []Connection{}, Incomplete: s.Gap(), name: name, from: s.From()}
	results, findings := s.Results(), map[int][]Finding{}
	r.results = results
	for _, f := range replay.NumberFindings(results) {
		findings[f.Conn] = append(findings[f.Conn], newFinding(f))
	}
	for _, c := range results {
		// A connection's rates end with its last packet, not with the recording.
		out := newConnection(c, c.LastPacketAt)
		out.Findings = append(out.Findings, findings[c.ID]...)
		out.from = max(c.OpenedAt, r.from, c.World.Status().CountsFrom)
		out.until = max(c.LastPacketAt, out.from)
		r.Connections = append(r.Connections, out)
	}
	return r, nil
}

func newConnection(c *replay.Connection, end time.Duration) Connection {
	status := c.World.Status()
	out := Connection{
		ID: c.ID, Kind: c.Opening.Game, Source: c.Opening.Source, Protocol: status.Protocol, Version: status.Version,
		Client: status.Client, Player: status.Player, Ping: c.Ledger.Ping, TPS: status.TPS, Entities: status.Entities,
		Counters: c.Ledger.Counters, Unknown: c.Ledger.Unknown(),
		Assumes: status.Assumes, Decoding: status.Decoding, Guessed: status.Guessed,
		URL: c.Opening.URL, Findings: []Finding{}, title: Describe(c), self: status.Self, unit: status.Unit,
		Cost: newCost(c.Ledger, c.World.Entities(nil), end), Followers: newFollowers(model.FollowersOf(c.World)),
	}
	out.addCorrections(c.Ledger)
	out.addExamined(c.Ledger)
	if c.Opening.Source == record.HAR {
		out.Notes = []string{"times from a browser include the page's own stalls, so a busy main thread looks like a slow network"}
	}
	if status.Note != "" {
		out.Notes = append(out.Notes, status.Note)
	}
	out.addLink(c)
	out.Kick, out.NeverJoined, out.ending, out.bodies = c.Kick, c.NeverJoined(), c.Ending(), c.Ledger.BodyCorrections()
	if self, ok := c.World.Entity(status.Self); ok && self.ClientPredicts {
		out.Depth = self.Depth
	}
	return out
}

func newFinding(f replay.NumberedFinding) Finding {
	finding := Finding{
		Number: f.Number, Rule: f.Rule, Severity: f.Severity, Entity: f.Entity, At: Millis(f.At), Until: Millis(f.Until),
		Count: f.Count, Message: f.Message, Fix: f.Fix, Packets: f.Packets,
		Blame: f.Blame, Symptom: f.Symptom, Basis: f.Basis, entityAt: f.EntityAt(), Numbers: map[string]model.Measure{},
	}
	for _, n := range f.Numbers {
		finding.Numbers[n.Name] = model.Number(n.Value)
	}
	if all := f.Entities(); len(all) > 1 {
		finding.Entities = all
	}
	return finding
}

// Describe names a connection's game, player and server. The text may come from the game.
func Describe(c *replay.Connection) string {
	return kind.Of(c.Opening.Game).Title(c.Opening, c.World.Status())
}
