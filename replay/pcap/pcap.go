// Package pcap imports the Minecraft connections or the WebSockets in a pcap or pcapng capture.
// It knows a connection by its handshake, on any port, or else by the packets
// of a Minecraft version that the user names.
package pcap

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/gopacket/gopacket/layers"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/prose"
	"ticktap/replay/record"
)

// maxCandidates bounds the memory spent on other traffic. When it is reached
// they are all forgotten, which costs little: a handshake is known without its SYN.
const maxCandidates = 4096

// Import writes the Minecraft connections in the capture to sink, numbered from
// 1, with time counted from the first frame. A cut or damaged file yields what
// it holds, with a warning. A capture with no connection is an error.
func Import(r io.Reader, sink record.Sink) (warnings []string, err error) {
	return importFile(r, sink, nil, game)
}

// ImportAny is like [Import], but takes the WebSockets of a capture that has no Minecraft connection.
func ImportAny(r io.ReaderAt, size int64, sink record.Sink) (warnings []string, err error) {
	return importEither(r, size, sink, nil)
}

// errWebSockets ends a search for Minecraft that found WebSockets in its place.
var errWebSockets = errors.New("no Minecraft connection in the capture, only WebSockets")

// importEither reads the file twice if it must, so that other programs' WebSockets don't take a game's numbers.
func importEither(r io.ReaderAt, size int64, sink record.Sink, late map[pair]resumption) ([]string, error) {
	warnings, err := importFile(io.NewSectionReader(r, 0, size), sink, late, game)
	if errors.Is(err, errWebSockets) {
		return importFile(io.NewSectionReader(r, 0, size), sink, nil, webSocket)
	}
	return warnings, err
}

// Import is like [ImportAny], and also takes the connections that
// were already in play when the capture began.
func (a Assumption) Import(r io.ReaderAt, size int64, sink record.Sink) (warnings []string, err error) {
	return importEither(r, size, sink, a.survey(io.NewSectionReader(r, 0, size)))
}

func importFile(r io.Reader, sink record.Sink, late map[pair]resumption, wanted verdict) (warnings []string, err error) {
	file := &watchedFile{Reader: r}
	warnings, err = importCapture(file, sink, late, wanted)
	if file.err != nil {
		return warnings, fmt.Errorf("reading the capture: %w", file.err)
	}
	return warnings, err
}

func importCapture(r io.Reader, sink record.Sink, late map[pair]resumption, wanted verdict) ([]string, error) {
	next, err := openFrames(r)
	if err != nil {
		return nil, hint.With(errors.New("not a pcap or pcapng capture, or cut inside its header"),
			"save it from Wireshark as pcapng, or capture with tcpdump -w FILE")
	}
	im := importer{
		sink:         sink,
		late:         late,
		wanted:       wanted,
		current:      map[pair]*connection{},
		candidates:   map[pair]*candidate{},
		unknownLinks: map[layers.LinkType]int{},
	}
	for {
		f, err := next()
		if err != nil {
			im.noteEnd(err)
			break
		}
		if err := im.addFrame(f); err != nil {
			return im.warnings, err
		}
	}
	err = im.finish()
	return im.warnings, err
}

// pair names a TCP flow, whichever way a segment goes.
type pair struct{ low, high netip.AddrPort }

func pairOf(s segment) pair {
	if s.from.Compare(s.to) < 0 {
		return pair{s.from, s.to}
	}
	return pair{s.to, s.from}
}

type importer struct {
	sink        record.Sink
	wanted      verdict
	dissector   dissector
	zero        time.Time
	now         time.Duration
	connections []*connection
	current     map[pair]*connection
	candidates  map[pair]*candidate
	warnings    []string
	// late holds the connections to resume. It is nil if no version was assumed.
	late map[pair]resumption

	// What was seen instead of a connection, to say why there is none.
	frames, segments    int
	flows               [other + 1]int
	snapped, joinedLate bool
	unknownLinks        map[layers.LinkType]int
}

func (im *importer) addFrame(f frame) error {
	im.frames++
	im.snapped = im.snapped || f.snapped > 0
	if im.zero.IsZero() {
		im.zero = f.at
	}
	im.now = max(im.now, f.at.Sub(im.zero).Truncate(time.Microsecond))

	packet, known := im.dissector.network(f)
	if !known {
		im.unknownLinks[f.link]++
	}
	s, ok := im.dissector.segment(packet, f.snapped)
	if !ok {
		return nil
	}
	im.segments++
	key := pairOf(s)
	if from, ok := im.late[key]; ok {
		delete(im.late, key)
		c, err := resume(len(im.connections)+1, im.now, key, from, im.sink)
		if err != nil {
			return err
		}
		im.connections, im.current[key] = append(im.connections, c), c
		im.warnings = append(im.warnings, from.warning(c.id))
	}
	if c := im.current[key]; c != nil {
		if !c.supersededBy(s) {
			return c.add(im.now, s)
		}
		delete(im.current, key)
		c.closing = cmp.Or(c.closing, "a new connection took over its ports")
		if err := c.finish(im.now); err != nil {
			return err
		}
	}
	return im.examine(key, s)
}

// examine takes a segment that belongs to no known connection.
func (im *importer) examine(key pair, s segment) error {
	flow := im.candidates[key]
	// Ports get reused. A repeated SYN also starts over, and loses nothing by it.
	if flow == nil || (s.syn && !s.acks) {
		if len(im.candidates) >= maxCandidates {
			clear(im.candidates)
		}
		flow = &candidate{}
		im.candidates[key] = flow
	}
	if flow.verdict != undecided {
		return nil
	}
	v := flow.add(s)
	im.flows[v]++
	switch v {
	case im.wanted:
		delete(im.candidates, key)
		c, err := open(len(im.connections)+1, im.now, flow, s, im.sink)
		if err != nil {
			return err
		}
		im.connections, im.current[key] = append(im.connections, c), c
	case undecided, other:
		im.joinedLate = im.joinedLate || (!flow.sawSYN && len(s.data) > 0)
	default:
		flow.early = nil
	}
	return nil
}

// noteEnd warns unless err is the clean end of the file.
func (im *importer) noteEnd(err error) {
	switch {
	case errors.Is(err, io.EOF):
	case errors.Is(err, io.ErrUnexpectedEOF):
		im.warnings = append(im.warnings, record.Incomplete(im.sink, fmt.Sprintf("the capture is cut short after %s", prose.Count(im.frames, "frame"))))
	default:
		im.warnings = append(im.warnings, record.Incomplete(im.sink, fmt.Sprintf("the capture is damaged after %s: %v", prose.Count(im.frames, "frame"), err)))
	}
}

func (im *importer) finish() error {
	for _, link := range slices.Sorted(maps.Keys(im.unknownLinks)) {
		im.warnings = append(im.warnings, fmt.Sprintf("skipped %s of link type %d, which ticktap doesn't read", prose.Count(im.unknownLinks[link], "frame"), link))
	}
	if len(im.connections) == 0 && im.flows[webSocket] > 0 {
		return errWebSockets
	}
	if len(im.connections) == 0 {
		cause, advice := im.whyNone()
		return hint.With(errors.New("no Minecraft or WebSocket connection in the capture: "+cause), advice)
	}
	if im.wanted == webSocket && im.flows[polling] > 0 {
		im.warnings = append(im.warnings, "what Socket.IO sent by polling, before its upgrade to a WebSocket, is left out")
	}
	for _, c := range im.connections {
		if err := c.finish(im.now); err != nil {
			return err
		}
		if c.lost > 0 {
			im.warnings = append(im.warnings, c.lossWarning())
		}
	}
	return nil
}

func (im *importer) whyNone() (cause, advice string) {
	const where = "capture on the interface that the game uses; for a server on this machine that is loopback"
	const recordInstead = "record with 'ticktap ws URL', or export a HAR file from Chrome's Network panel"
	const when = "start the capture first, then join the server"
	switch {
	case im.frames == 0:
		return "it has no frames", where
	case im.segments == 0 && len(im.unknownLinks) > 0:
		return "its link type is not supported", "capture Ethernet, loopback, raw IP or Linux cooked frames, not Wi-Fi in monitor mode"
	case im.snapped:
		return "its snap length cut the frames short", "capture whole frames, with tcpdump -s 0"
	case im.segments == 0:
		return "it has no TCP traffic", where + " (Bedrock Edition uses UDP, and is not supported)"
	case im.flows[polling] > 0:
		return "its Socket.IO connection only uses polling, which is not read from a capture", recordInstead
	case im.flows[encrypted] > 0 && !im.joinedLate && im.flows[statusPing] == 0:
		return "its connections are encrypted with TLS, as wss:// is", recordInstead
	case im.joinedLate && im.late != nil:
		return "it began after the handshake, and none of its traffic reads as that version's",
			"check the release given to --as-version; an online-mode connection is encrypted, and can't be read from a capture"
	case im.joinedLate:
		return "it began after the handshake of the connections in it", "for Minecraft, name the game's release, as in --as-version 1.21; or " + when
	case im.flows[statusPing] > 0:
		return "it has only status pings from the server list", when
	}
	return "none of its TCP connections starts with a handshake", where
}
