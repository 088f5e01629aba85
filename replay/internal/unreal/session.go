package unreal

import (
	"bytes"
	"regexp"
	"slices"
	"time"

	"ticktap/internal/helper/uelog"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	maxClients = 256
	// maxWaiting bounds the records kept for a client that has yet to join, and maxNames the pawns and marks that are told apart.
	maxWaiting, maxNames = 4096, 4096
	// maxUnpaired is the server's lines that a client's may answer: a second of bad moves by 16 clients at 60 Hz.
	maxUnpaired = 1024
	// actorGone is how long the actor whose modes are followed must be silent before another takes its place, as after a respawn.
	actorGone = 10 * time.Second
)

// session is one play session in the editor, or the time outside of any.
type session struct {
	began    time.Duration
	inEditor bool
	// hosted is true once the editor has started the server.
	hosted bool
	// local counts the clients that started in this process, and joined those that a server took.
	local, joined int
	clients       []*client
	// waiting are the records for the first client, until it is known that there is one.
	waiting []record.Record

	// pawns has the client of each name in the server's world.
	pawns    map[string]*client
	unpaired []serverLine
	// mark is the one under way, and speakers has who first printed each.
	mark     string
	speakers map[string]string
	actor    actor
}

type client struct {
	conn int
	// name is that of its pawn in its own world.
	name string
	// turn orders the clients by their latest line. It is 0 before the first.
	turn int
}

type serverLine struct {
	stamp  float64
	pos    event.Vec
	client *client
}

// actor is the one whose changes of mode are taken as the player's.
type actor struct {
	name       string
	autonomous bool
	at         time.Duration
}

func (im *importer) begin(inEditor bool) {
	im.session = session{began: im.clock.now, inEditor: inEditor, waiting: im.inherited()}
	im.hadSession = im.hadSession || inEditor
}

// end closes the session. If it is presumed to have had a client, it gets one unless the log shows that the server was alone.
func (im *importer) end(presumed bool) {
	if im.release(); presumed && !im.hosted {
		im.first()
	}
	for _, c := range im.clients {
		im.write(c.conn, record.Record{Time: im.clock.now, Kind: record.Close})
	}
}

var clientWorld = regexp.MustCompile(`/UEDPIE_(\d+)_`)

// played takes the lines that begin and end sessions, and those that show a client.
func (im *importer) played(message []byte) {
	switch {
	case has(message, "Log file open, "):
		im.restart()
	case has(message, "PIE: New page: PIE session"):
		im.end(im.inEditor)
		im.begin(true)
	case has(message, "Shutting down PIE online subsystems"):
		im.end(im.inEditor)
		im.hadSession = true
		im.begin(false)
	case has(message, "PIE: Server logged in"):
		im.hosted = true
	case has(message, "PIE: Client logged in"):
		im.local++
		im.openUpTo(im.local)
	case has(message, "Bringing World "):
		if m := clientWorld.FindSubmatch(message); m != nil {
			im.openUpTo(digits(m[1]))
		}
	case has(message, "Join succeeded: ") && im.local == 0:
		im.joined++
		im.openUpTo(im.joined)
	case has(message, "Welcomed by server") && im.local == 0:
		if !im.inEditor && !im.hosted && im.joined == 0 {
			im.end(false)
			im.begin(false)
		}
		im.first()
	}
}

func (im *importer) openUpTo(count int) {
	for len(im.clients) < min(count, maxClients) {
		im.conns++
		at, records := im.began, im.waiting
		if len(im.clients) > 0 {
			im.release()
			at, records = im.clock.now, im.inherited()
			if im.mark != "" {
				records = append(records, record.Record{Time: at, Kind: record.Mark, Data: []byte(im.mark)})
			}
		}
		im.clients, im.waiting = append(im.clients, &client{conn: im.conns}), nil
		im.write(im.conns, record.Record{Time: at, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.Unreal, Source: record.EngineLog})})
		for _, r := range records {
			im.write(im.conns, r)
		}
	}
}

// first returns the connection of the first client, which gets the messages that name nobody.
func (im *importer) first() int {
	im.openUpTo(1)
	return im.clients[0].conn
}

func (im *importer) broadcast(r record.Record) {
	im.release()
	if len(im.clients) == 0 {
		if im.waiting = append(im.waiting, r); len(im.waiting) > maxWaiting {
			im.waiting = append(im.inherited(), r)
		}
	}
	for _, c := range im.clients {
		im.write(c.conn, r)
	}
}

// clientOf returns the connection that a message concerns. Only the server's names are
// unique, so a client's line goes where the server's line about the same move went.
func (im *importer) clientOf(e *event.Logged) int {
	im.first()
	var c *client
	switch e.What {
	case event.ServerError, event.MoveExpired:
		c = im.ownerOf(e.Actor)
		if e.Stamp != nil && e.Server != nil {
			im.unpaired = append(im.unpaired[max(0, len(im.unpaired)+1-maxUnpaired):], serverLine{*e.Stamp, *e.Server, c})
		}
	case event.ClientError:
		c = im.answering(e)
		c.name = e.Actor
	default:
		return im.first()
	}
	c.turn = slices.MaxFunc(im.clients, byTurn).turn + 1
	return c.conn
}

func byTurn(a, b *client) int { return a.turn - b.turn }

// ownerOf gives a new pawn to the client that has been silent longest. If the log doesn't count its clients, each pawn is one.
func (im *importer) ownerOf(pawn string) *client {
	if c := im.pawns[pawn]; c != nil {
		return c
	}
	if counted := im.local+im.joined > 0; !counted {
		im.openUpTo(len(im.pawns) + 1)
	}
	if im.pawns == nil || len(im.pawns) >= maxNames {
		im.pawns = map[string]*client{}
	}
	im.pawns[pawn] = slices.MinFunc(im.clients, byTurn)
	return im.pawns[pawn]
}

// samePlace is how far apart two lines may have one position, in centimetres. It can be rounded on its way to the client.
const samePlace = 0.1

func (im *importer) answering(e *event.Logged) *client {
	if e.Stamp != nil && e.Server != nil {
		for _, s := range slices.Backward(im.unpaired) {
			if s.stamp == *e.Stamp && s.pos.Sub(*e.Server).Len() <= samePlace {
				return s.client
			}
		}
	}
	if i := slices.IndexFunc(im.clients, func(c *client) bool { return c.name == e.Actor }); i >= 0 {
		return im.clients[i]
	}
	return slices.MinFunc(im.clients, byTurn)
}

// onlyClient reports whether a line that names no world can be given to a client.
func (im *importer) onlyClient() bool {
	if len(im.clients) > 1 {
		im.warn("movement modes were left out of a session with several clients, because their lines don't say whose they are")
	}
	return len(im.clients) <= 1
}

// followsActor reports whether a change of mode is the player's. The server and other actors log theirs too.
func (im *importer) followsActor(message []byte) bool {
	role := func(name string) bool { return bytes.Contains(message, []byte(name+")")) }
	e, _ := uelog.Parse(string(message))
	next, last := actor{e.Actor, role("AutonomousProxy"), im.clock.now}, im.actor
	servers := role("Authority") && im.local > 0
	if role("SimulatedProxy") || servers || last.autonomous && !next.autonomous {
		return false
	}
	vacant := last.name == "" || next.at-last.at > actorGone
	if next.autonomous || next.name == last.name || vacant {
		im.actor = next
	}
	return im.actor == next
}

// markLine matches a mark after any categories, the object of a Blueprint's print, and the world that the editor adds to that.
var markLine = regexp.MustCompile(`^(?:\w+: |\[[^\]]*\]:? )*?(Server: |Client -?\d+: )?ticktap mark(?: (.*))?$`)

// marked takes a mark, and reports whether the line was one. A Blueprint may print it in each world, so the first world to print a name owns it.
func (im *importer) marked(message []byte) bool {
	if !bytes.Contains(message, []byte("ticktap mark")) {
		return false
	}
	m := markLine.FindSubmatch(message)
	if m == nil {
		return false
	}
	speaker, name := string(m[1]), uelog.Name(string(m[2]))
	if im.speakers == nil || len(im.speakers) >= maxNames {
		im.speakers = map[string]string{}
	}
	if owner, known := im.speakers[name]; !known || owner == speaker {
		im.speakers[name], im.mark = speaker, name
		im.broadcast(record.Record{Time: im.clock.now, Kind: record.Mark, Data: []byte(name)})
	}
	return true
}
