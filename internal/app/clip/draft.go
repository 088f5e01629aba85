package clip

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"ticktap/decode/native"
	"ticktap/internal/app/kind"
	"ticktap/internal/helper/hint"
	"ticktap/model/event"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// item is one event on its way into a clip, or a record that is ready.
type item struct {
	record.Record
	// order is its place among all items.
	order int
	// event is a copy, which the clip may change. It is nil for a message that meant nothing.
	event event.Event
}

// family is what differs between the kinds of protocols. It serves one connection.
type family interface {
	// remember takes an event from before the lead-in, after the world has.
	remember(it *item, c *replay.Connection)
	// remembered returns the items that the state rests on, in any order and perhaps twice.
	remembered() []*item
	// write returns the messages of an item, which is redacted already. Items come in order.
	write(it *item) ([]record.Record, error)
}

// draft is a redacted clip with one length of lead-in.
type draft struct {
	records []record.Record
	summary Summary
}

func (d *draft) writeTo(sink record.Sink) error {
	out, err := newFramer(sink, d.summary.Window, true)
	for i := 0; i < len(d.records) && err == nil; i++ {
		err = out.Append(d.records[i])
	}
	if err != nil {
		return err
	}
	return out.finish()
}

// rewriter gathers the items of a draft.
type rewriter struct {
	draft
	options replay.Options
	filler  *filler
	names   *names
	// cut is where the lead-in starts.
	cut   time.Duration
	games map[int]family
	// redactors has one for each of games.
	redactors map[int]*redactor
	items     []*item
	// latest holds the records from before the cut of which only the last counts.
	latest map[slot]*item
	count  int
}

type slot struct {
	conn int
	kind record.Kind
}

func rewrite(log *ttap.Log, o replay.Options, w Window, p policy, cut time.Duration) (*draft, error) {
	f := newFiller()
	x := &rewriter{
		draft: draft{summary: Summary{Window: w, Redacted: true}}, filler: f, names: newNames(f, p),
		options: o, cut: cut, games: map[int]family{}, redactors: map[int]*redactor{}, latest: map[slot]*item{},
	}
	s := replay.NewSession(log, o)
	s.Observe(x.packet)
	for {
		r, err := s.Step(w.To)
		if err != nil {
			return nil, err
		}
		if r == nil {
			break
		}
		c := s.Connection(r.Conn)
		wanted := c != nil && (o.Conn == 0 || c.ID == o.Conn)
		if r.Conn != 0 && !wanted {
			continue
		}
		if err := x.note(r, c); err != nil {
			return nil, err
		}
	}
	for _, c := range s.Connections() {
		if err := c.ComponentsError(); err != nil {
			return nil, err // the clip would show a stream that only stops
		}
	}
	if len(x.games) == 0 {
		return nil, errNoConnection(o, w)
	}
	return &x.draft, x.encode()
}

func (x *rewriter) item(r record.Record, e event.Event) *item {
	x.count++
	return &item{Record: r, order: x.count, event: e}
}

func (x *rewriter) packet(c *replay.Connection, p *event.Packet) {
	r := record.Record{Time: p.At, Conn: c.ID, Kind: record.Binary, WireSize: p.Bytes}
	if p.IsFrame() {
		r.Kind = record.Seen
	}
	if p.FromClient {
		r.Dir = record.ToServer
	}
	blank := !p.IsFrame()
	for _, e := range p.Events {
		if e = clone(e); e == nil {
			continue
		}
		x.names.learn(e)
		if blank = false; p.At < x.cut {
			x.games[c.ID].remember(x.item(r, e), c)
		} else {
			x.items = append(x.items, x.item(r, e))
		}
	}
	// That something came at all tells a stalled link from a quiet server.
	if blank && p.At >= x.cut {
		x.summary.Blanked++
		x.items = append(x.items, x.item(r, nil))
	}
}

func (x *rewriter) opening(o record.Opening) record.Opening {
	if as := x.options.AsVersion; as != nil && o.Protocol != 0 {
		o.Protocol = as.Number
	}
	return record.Opening{Game: o.Game, Source: o.Source, Protocol: writtenAs(o.Protocol), MidConnection: o.MidConnection, InPlay: o.InPlay}
}

func (x *rewriter) familyOf(o record.Opening) (family, error) {
	switch k := kind.Of(o.Game); k.Redaction {
	case kind.AsMinecraftPackets:
		return newMinecraft(o), nil
	case kind.AsNativeStream:
		return newStream(x.options.Client), nil
	case kind.AsLoggedEvents:
		return &engineLog{latest: map[loggedSlot]*item{}}, nil
	default:
		return nil, fmt.Errorf("a clip can't be redacted for %s", k.Games)
	}
}

func (x *rewriter) redactor() *redactor { return &redactor{filler: x.filler, names: x.names} }

// redacted returns the data of a record that holds p.
func redacted[P record.Payload](r *redactor, p P) []byte {
	r.redact(&p)
	return record.Marshal(p)
}

// note takes the records that aren't traffic. Each is made anew from the fields that are allowed.
func (x *rewriter) note(r *record.Record, c *replay.Connection) error {
	out := record.Record{Time: r.Time, Conn: r.Conn, Kind: r.Kind, Dir: r.Dir}
	var mark event.Event
	// The session has read the payloads that it uses, so an unreadable one is of no consequence.
	switch r.Kind {
	case record.Open:
		if x.games[c.ID] != nil {
			return nil
		}
		game, err := x.familyOf(c.Opening)
		if err != nil {
			return err
		}
		x.games[c.ID], x.redactors[c.ID] = game, x.redactor()
		out.Data = redacted(x.redactor(), x.opening(c.Opening))
	case record.Close:
	case record.Gap:
		loss, _ := record.Unmarshal[record.Loss](r.Data)
		out.Data = record.Marshal(record.Loss{Bytes: loss.Bytes, Reason: "the recording that this clip was cut from lacks it"})
	case record.RoundTrip:
		ping, _ := record.Unmarshal[record.Ping](r.Data)
		out.Data = redacted(x.redactor(), ping)
	case record.Mark:
		mark = &event.Mark{Segment: string(r.Data)} // it may hold a label that is still to come
	case record.Setting:
		kv, _ := record.Unmarshal[record.KeyValue](r.Data)
		if !slices.Contains(linkSettings, kv.Key) || !linkValue.MatchString(kv.Value) {
			return nil
		}
		out.Data = redacted(x.redactor(), kv)
	default:
		return nil
	}
	if it := x.item(out, mark); r.Time < x.cut && (r.Kind == record.RoundTrip || r.Kind == record.Mark) {
		x.latest[slot{r.Conn, r.Kind}] = it
	} else {
		x.items = append(x.items, it)
	}
	return nil
}

func (x *rewriter) encode() error {
	for _, g := range x.games {
		x.items = append(x.items, g.remembered()...)
	}
	for _, it := range x.latest {
		x.items = append(x.items, it)
	}
	slices.SortFunc(x.items, func(a, b *item) int { return cmp.Compare(a.order, b.order) })
	decoded, forAll := false, x.redactor()
	for _, it := range slices.Compact(x.items) {
		if it.event != nil {
			cmp.Or(x.redactors[it.Conn], forAll).redact(it.event)
		}
		if it.Kind != record.Binary {
			if err := it.fill(); err != nil {
				return err
			}
			x.records = append(x.records, it.Record)
			continue
		}
		messages, err := x.games[it.Conn].write(it)
		if err != nil {
			return fmt.Errorf("connection %d: %w", it.Conn, err)
		}
		x.records, decoded = append(x.records, messages...), decoded || it.event != nil && len(messages) > 0
	}
	if !decoded {
		return hint.With(errors.New("nothing up to the clip's end can be decoded, so a redacted clip would be empty"),
			"'ticktap report' says why; --no-redact keeps the messages as they are")
	}
	x.summary.Texts, x.summary.UUIDs = len(x.filler.texts), len(x.filler.uuids)
	x.summary.IDs, x.summary.Kept = tallyNames(x.names.ids)
	x.summary.Words, _ = tallyNames(x.names.words)
	x.summary.ids = x.names.ids
	return nil
}

// fill writes the event of a record that isn't traffic.
func (it *item) fill() (err error) {
	switch e := it.event.(type) {
	case *event.Mark:
		it.Data = []byte(e.Segment)
	case *event.Seen:
		it.Data, err = native.Append(nil, e)
	}
	return err
}

// last adds it to a list that keeps its newest n items.
func last(list []*item, it *item, n int) []*item {
	if len(list) >= n {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, it)
}
