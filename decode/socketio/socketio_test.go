package socketio

import (
	"fmt"
	"strings"
	"testing"

	"ticktap/decode/message"
	"ticktap/replay/record"
)

// play reads a polling body from the server, with a fresh clone for each packet.
func play(body string) string {
	var words []string
	reader := NewReader()
	for data, text := range Split([]byte(body)) {
		r := record.Record{Kind: record.Binary, Data: data}
		if text {
			r.Kind = record.Text
		}
		reader = reader.Clone()
		if reader.Read(&r, func(m *message.Message) {
			words = append(words, fmt.Sprintf("%s %s %s %d %s", m.Socket, m.Namespace, m.Event, m.Args.Len(), m.Root.Get("b").AppendText(nil)))
		}) != nil {
			words = append(words, "error")
		}
	}
	return strings.Join(words, ";")
}

const snap = `451-["snap",{"b":{"_placeholder":true,"num":0}}]`

// binaryBody opens a session of Socket.IO 2, and sends an attachment that holds the separator of later versions.
const binaryBody = "\x00\x02\xff40" + "\x00\x04\x08\xff" + snap + "\x01\x03\xff\x04h\x1e"

var bodies = map[string]string{
	"0{\"sid\":\"e\"}\x1e2\x1e3probe\x1e6\x1e430[1]\x1e41":      "",
	"40/game,{\"sid\":\"me\"}\x1e42/game,7[\"in\",{\"b\":1},2]": "me /game in 2 1",
	snap + "\x1e2\x1ebaGk=":                                     " / snap 1 hi",
	snap + "\x1e42[\"next\"]":                                   " / next 0 ;error",
	"bg6R0eXBlAqNuc3ChL6RkYXRhkqFlgaFiAQ==":                     " / e 1 1",
	`12:0{"sid":"e"}2:4008:42["😀"]48:` + snap + `6:b4aGk=`:      "e / 😀 0 ;e / snap 1 hi",
	binaryBody:              " / snap 1 h\x1e",
	"\x00\x09\xff40":        "error",
	"42{}\x1e45[]\x1ehello": "error;error;error",
}

func TestPackets(t *testing.T) {
	for body, want := range bodies {
		if got := play(body); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestABinaryBodyThatWasRecordedWhole(t *testing.T) {
	var got string
	err := NewReader().Read(&record.Record{Kind: record.Text, Data: []byte(binaryBody)}, func(m *message.Message) { got = string(m.Root.Get("b").Bytes()) })
	if err != nil || got != "h\x1e" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMask(t *testing.T) {
	const packed = "\x83\xa4type\x00\xa3nsp\xa1/\xa4data\x81\xa1k"
	for data, want := range map[string]string{
		`40{"a":{"b":"secret"}}`: `40{"a":"MASKED"}`,
		`40/game,{"a":"secret`:   `40/game,{"auth":"MASKED"}`,
		`40/game?token=secret,`:  `40/game?token=MASKED,`,
		`40{"sid":"me"}`:         `40{"sid":"me"}`,
		`42["say","hello"]`:      `42["say","hello"]`,
		packed + "\xa6secret":    packed + "\xa6MASKED",
	} {
		if got := Mask([]byte(data), data[0] == '4'); string(got) != want {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
	}
}

func FuzzSession(f *testing.F) {
	for body := range bodies {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		play(body)
		data := []byte(body)
		Mask(data, true)
		if Mask(data, false); string(data) != body {
			t.Error("Mask changed its input")
		}
	})
}
