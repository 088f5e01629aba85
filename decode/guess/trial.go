package guess

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ticktap/decode"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/decode/value"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// trial decodes messages with a candidate, just as an analysis would, and follows the entities that come out.
type trial struct {
	// open makes a connection's decoder.
	open     func(conn int) decode.Any
	decoders map[int]decode.Any
	index    map[entity]int
	tracks   [][]sighting
	messages int
}

func newTrial(open func(conn int) decode.Any) *trial {
	return &trial{open: open, decoders: map[int]decode.Any{}, index: map[entity]int{}}
}

func (t *trial) take(r *record.Record) {
	if t.decoders[r.Conn] == nil {
		t.decoders[r.Conn] = t.open(r.Conn)
	}
	t.messages++
	t.decoders[r.Conn].Decode(r, t.messages, func(p *event.Packet) {
		for _, e := range p.Events {
			if s, ok := e.(*event.Snapshot); ok {
				t.follow(r, s)
			}
		}
	})
}

func (t *trial) follow(r *record.Record, s *event.Snapshot) {
	for _, id := range s.Removed {
		delete(t.index, entity{r.Conn, id})
	}
	for _, u := range s.Entities {
		if !u.Set.Has(event.PartPos) {
			continue
		}
		now := sighting{at: r.Time, message: t.messages}
		i, known := t.index[entity{r.Conn, u.ID}]
		if known {
			now.pos = t.tracks[i][len(t.tracks[i])-1].pos
		} else {
			i, t.tracks = len(t.tracks), append(t.tracks, nil)
			t.index[entity{r.Conn, u.ID}] = i
		}
		for axis := range now.pos {
			if u.Set.Has(event.PartX << axis) {
				now.pos[axis] = u.Pos[axis]
			}
		}
		t.tracks[i] = append(t.tracks[i], now)
	}
}

// tryOnSamples decodes parsed messages with a mapping.
func tryOnSamples(m *mapping.Mapping, samples []*sample) motion {
	reader := &replayer{}
	t := newTrial(func(int) decode.Any { return decode.Wrap(mapping.NewDecoder(m, reader)) })
	for _, reader.next = range samples {
		t.take(&record.Record{Kind: record.Text, Conn: reader.next.conn, Time: reader.next.at})
	}
	return measure(t.tracks, 0)
}

// replayer is a reader that yields a kept message, whatever the record.
type replayer struct {
	next *sample
	doc  value.Doc
}

func (p *replayer) Clone() message.Reader { return &replayer{next: p.next} }

func (p *replayer) Read(_ *record.Record, yield func(*message.Message)) error {
	s := p.next
	p.doc.Reset()
	s.root.build(&p.doc)
	root, err := p.doc.Root()
	m := message.Message{FromClient: s.fromClient, Event: s.event, Namespace: s.namespace, Socket: s.socket, Root: root}
	if s.spread {
		m.Root, m.Args = root.Index(0), root
	}
	if err == nil {
		yield(&m)
	}
	return err
}

// build adds the value to a document. What was wrapped stays unwrapped, which a mapping accepts.
func (n *node) build(doc *value.Doc) {
	switch {
	case n.container():
		switch {
		case n.kind == value.Array:
			doc.BeginArray()
		case n.sparse:
			doc.BeginSparse()
		default:
			doc.BeginObject()
		}
		for _, m := range n.members {
			if n.kind == value.Object {
				doc.Key([]byte(m.key))
			}
			m.build(doc)
		}
		doc.End()
	case n.kind == value.Number && n.whole():
		doc.Int(int64(n.number))
	case n.kind == value.Number:
		doc.Float(n.number)
	case n.text != "":
		doc.String([]byte(n.text))
	default:
		doc.Null()
	}
}

// confidence is how sure a guess is. The values are a mapping's.
type confidence string

const (
	low    confidence = "low"
	medium confidence = "medium"
	high   confidence = "high"
)

// levels says what each confidence asks of the moves that were kept back, the highest first.
var levels = []struct {
	confidence
	moves     int
	plausible float64
}{{high, 15, 0.9}, {medium, 5, 0.75}}

// outcome is what the test of a candidate found.
type outcome struct {
	fault string
	confidence
	// tried and passed count the moves that were kept back.
	tried, passed int
	// worth compares candidates: the plausible moves, less the others several times over.
	worth  float64
	moving time.Duration
}

// jumpCost is how many plausible moves one jump cancels, so that reading more is no gain if it is read wrongly.
const jumpCost = 3

func outcomeOf(m motion) outcome {
	o := outcome{fault: m.fault(), confidence: low, tried: len(m.late()), moving: m.movingTime()}
	for i, move := range m.moves {
		o.worth += cmp.Or(yes(move.plausible), -jumpCost)
		if move.plausible && i >= m.held {
			o.passed++
		}
	}
	for _, level := range slices.Backward(levels) {
		if o.tried >= level.moves && ratio(o.passed, o.tried) >= level.plausible {
			o.confidence = level.confidence
		}
	}
	return o
}

func (o outcome) line(rivalled bool) line {
	if rivalled {
		return line{"confidence", string(low), "it passed the test, but other numbers move just as much like a position"}
	}
	return line{"confidence", string(o.confidence), fmt.Sprintf("%d of %d later moves, kept back for a test, were plausible", o.passed, o.tried)}
}
