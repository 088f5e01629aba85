package colyseus

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"ticktap/decode/colyseus/schema"
	"ticktap/decode/colyseus/wire"
	"ticktap/replay/record"
)

// A message's first byte is a code and flags.
const (
	codeJoin            = 10
	codeData            = 13
	codeState           = 14
	codePatch           = 15
	codeBytes           = 17
	codeInput           = 19
	codeUnreliableInput = 20
	codeRequest         = 21

	codeMask       = 0x1f
	flagUnreliable = 0x40
	flagTimed      = 0x80
)

var codeNames = [codeMask + 1]string{
	codeJoin: "join", 11: "error", 12: "leave", codeData: "data", codeState: "state", codePatch: "patch", 16: "schema data",
	codeBytes: "bytes", 18: "ping", codeInput: "input", codeUnreliableInput: "input", codeRequest: "request", 22: "response",
}

// The handshake's section on inputs, and its flags.
const (
	sectionInputOptions = 2
	optionTickRate      = 2
	optionBothStamps    = 1 | 16
)

var (
	errNoHandshake = errors.New("the Colyseus handshake was missed, and only it describes the state; start recording before the client joins the room")
	errTooOld      = errors.New("this is Colyseus 0.13 or older, which is not supported; ticktap reads 0.14 to 0.18")
	errNoTypes     = errors.New("this Colyseus client skipped the handshake that describes the state; record from its first join, and join without a root schema class")
)

// room follows one socket of a room. [Decoder] and the message reader share it.
type room struct {
	session string
	types   *schema.Types
	state   *schema.State
	// decoding names the version as exactly as is known.
	decoding string
	joined   bool
	// told is true once it has been said why the state can't be read.
	told bool
	// counted is true while no input can have been missed. input is the number of the newest.
	counted    bool
	input      int64
	bothStamps bool
	tickRate   float64
}

// frame is what one message said.
type frame struct {
	code byte
	// name is the code's, or the type of a room message, whose content is body.
	name string
	body []byte
	// applied is true if the state took the message.
	applied     bool
	timed       bool
	millis, ack int64
	// inputs counts the new inputs, which end at the room's newest.
	inputs int64
}

func newRoom(o record.Opening) room {
	_, session := Address(o)
	return room{session: session, decoding: "Colyseus"}
}

func (m *room) clone() room {
	twin := *m
	if m.state != nil {
		twin.state = m.state.Clone()
	}
	return twin
}

func (m *room) resume(earlier *room) {
	if m.types == nil {
		m.types, m.decoding, m.tickRate, m.bothStamps = earlier.types, earlier.decoding, earlier.tickRate, earlier.bothStamps
	}
}

// read returns all that it understood, even with an error.
func (m *room) read(rec *record.Record) (frame, error) {
	if rec.Kind != record.Binary || len(rec.Data) == 0 {
		return frame{name: "message"}, errors.New("not a Colyseus message, which is binary and starts with a code")
	}
	flags, r := rec.Data[0], &wire.Reader{Rest: rec.Data[1:]}
	f := frame{code: flags & codeMask, name: codeNames[flags&codeMask], timed: flags&flagTimed != 0}
	fromServer := rec.Dir == record.ToClient
	if f.timed && fromServer {
		f.millis, f.ack = int64(r.Uint(4)), int64(r.Uint(4))
	}
	var err error
	switch {
	case f.name == "":
		f.name, err = "message", fmt.Errorf("unknown Colyseus code %d", f.code)
	case f.code == codeData, f.code == codeBytes, f.code == codeRequest:
		f.roomMessage(r)
	case fromServer && f.code == codeJoin:
		err = m.join(r)
	case fromServer && (f.code == codeState || f.code == codePatch):
		if flags&flagUnreliable != 0 {
			r.Take(2) // a sequence number, of no use on an ordered socket
		}
		if r.Err == nil {
			err = m.apply(&f, r.Rest)
		}
	case !fromServer && f.code == codeInput && m.counted:
		m.input, f.inputs = m.input+1, 1
	case !fromServer && f.code == codeUnreliableInput && m.joined:
		f.inputs = m.unreliableInputs(r, f.timed)
	}
	return f, cmp.Or(r.Err, err)
}

func (f *frame) roomMessage(r *wire.Reader) {
	if f.code == codeRequest {
		r.Number() // its id
	}
	if r.AtText() {
		f.name = r.Text()
	} else {
		f.name = strconv.FormatFloat(r.Number(), 'f', -1, 64)
	}
	f.body = r.Rest
}

func (m *room) join(r *wire.Reader) error {
	// Up to 0.17 a reflection starts at once, with the operation that adds its first field.
	const bareReflection = 0x80
	name, hasToken := serializer(r)
	m.joined, m.counted, m.input = true, true, 0
	reflection, candidates := r.Rest, []schema.Dialect{schema.V3, schema.V2}
	switch bare := len(r.Rest) == 0 || r.Rest[0] == bareReflection; {
	case !hasToken && !bare && name == "schema":
		m.decoding, m.types, m.state, m.told = "Colyseus 0.13 or older", nil, nil, true
		return errTooOld
	case !hasToken:
		candidates = []schema.Dialect{schema.V1}
	case !bare:
		reflection, candidates = r.Take(r.Index()), []schema.Dialect{schema.V5}
		m.decoding = "Colyseus " + schema.V5.String()
		m.sections(r)
	}
	if len(reflection) == 0 && name != "fossil-delta" {
		return nil
	}
	if name != "schema" {
		m.told = true
		return fmt.Errorf("the room uses the serializer %.32q, and only \"schema\" can be read", name)
	}
	// Read in another dialect's layout, a reflection refers to objects that it never made.
	var first error
	for _, dialect := range candidates {
		types, err := schema.Reflect(reflection, dialect)
		if err == nil {
			m.types, m.decoding = types, "Colyseus "+dialect.String()
			return nil
		}
		first = cmp.Or(first, err)
	}
	m.types, m.state, m.told = nil, nil, true
	return fmt.Errorf("the description of the state can't be read, and may be of a Colyseus newer than %v: %w", schema.V5, first)
}

func (m *room) sections(r *wire.Reader) {
	for len(r.Rest) > 0 {
		tag := r.Uint(1)
		section := wire.Reader{Rest: r.Take(r.Index())}
		if tag != sectionInputOptions {
			continue
		}
		options := section.Uint(1)
		m.bothStamps = options&optionBothStamps == optionBothStamps
		if options&optionTickRate == 0 {
			continue
		}
		// A rate outside these bounds would stall or flood a model that steps by ticks.
		if rate := section.Number(); rate >= 0.1 && rate <= 1000 {
			m.tickRate = rate
		}
	}
}

func (m *room) apply(f *frame, operations []byte) error {
	awaitsState := m.state == nil && m.joined
	// A full state stands alone: what it leaves out is gone.
	if m.types != nil && (f.code == codeState || awaitsState) {
		m.state = schema.NewState(m.types)
	}
	switch {
	case m.state != nil:
		f.applied = true
		return m.state.Apply(operations)
	case m.told:
		return nil
	}
	if m.told = true; m.joined {
		return errNoTypes
	}
	return errNoHandshake
}

// unreliableInputs counts the inputs that no earlier message carried.
func (m *room) unreliableInputs(r *wire.Reader, stamped bool) int64 {
	// A client repeats 3 inputs by default; this bounds the events of one message.
	const maxRepeated = 1024
	if stamped {
		count := r.Index()
		skipSeries(r, 4, count)
		if m.bothStamps {
			skipSeries(r, 2, count)
		}
	}
	first, count := int64(r.Index()), int64(0)
	for ; len(r.Rest) > 0; count++ {
		r.Take(r.Index())
	}
	newest := first + count - 1
	if r.Err != nil || count == 0 || newest <= m.input {
		return 0
	}
	fresh := min(count, newest-m.input, maxRepeated)
	m.input = newest
	return fresh
}

// skipSeries passes one whole stamp and the differences to the older ones.
func skipSeries(r *wire.Reader, size, count int) {
	r.Take(size)
	for ; count > 1 && r.Err == nil; count-- {
		r.Number()
	}
}
