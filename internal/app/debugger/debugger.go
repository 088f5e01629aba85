// Package debugger is a position in a recording, a selection, breakpoints, and
// the commands that change them. It knows nothing of screens: the terminal and
// scripts run the same commands.
package debugger

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"ticktap/internal/app/playback"
	"ticktap/internal/app/query"
	"ticktap/internal/app/verdict"
	"ticktap/internal/helper/safetext"
	"ticktap/model"
	"ticktap/replay"
)

const (
	// slice is a millisecond or two of analysis: a screen answers keys between slices.
	slice = 4_000
	// firstSlice is more, so that the first screen has something to show.
	firstSlice = 20_000
)

// Tap is the running tap behind a live recording.
type Tap interface {
	// Mark starts a named segment, or ends one when name is empty.
	Mark(name string)
	// SetLink changes the simulated "lag", "jitter" or "loss".
	SetLink(key, value string) error
}

// Options say where a debugger starts.
type Options struct {
	At     time.Duration
	Paused bool
	// Tap is nil for a file.
	Tap Tap
}

// Debugger is not safe for concurrent use.
type Debugger struct {
	timeline *replay.Timeline
	tap      Tap
	player   *playback.Player
	// packet pins the position to just after that packet, within its moment. It is 0 otherwise.
	packet int
	// session is the analysis at the position.
	session *replay.Session
	// hindsight is nil unless the position is at a fault that was only certain later.
	hindsight *hindsight

	// chosen is the connection that the user chose, or 0.
	chosen   int
	selected string
	// highlighted stands in while nothing is selected.
	highlighted string
	filter      *query.Filter[query.Subject]
	// bookmarks are marks on a file, which is never written to.
	bookmarks []replay.Mark

	breakpoints []*Breakpoint
	lastNumber  int
	// hunting runs to the next breakpoint as fast as possible.
	hunting bool

	crew *crew
	// job and survey are nil unless they are running.
	job    *job
	survey *Task[replay.Options]

	tally    verdict.Tally
	ignores  verdict.Ignores
	history  history
	commands []Command
	notices  []string
	// revision changes whenever the analysis is done again.
	revision int

	caughtUp, live bool
	// broken is why the recording can't be read further.
	broken error
}

// New returns a debugger that owns timeline from now on.
func New(timeline *replay.Timeline, o Options) *Debugger {
	d := &Debugger{timeline: timeline, tap: o.Tap, crew: newCrew()}
	d.commands = d.builtIn()
	d.SetIgnores(verdict.Ignores{})
	d.load(firstSlice)
	d.player = playback.New(d.extent(), o.At, o.Paused)
	d.resolve()
	return d
}

// Advance loads some more, and plays for the real time that has elapsed.
func (d *Debugger) Advance(elapsed time.Duration) {
	d.followTasks(false)
	from := d.player.At()
	d.load(slice)
	d.player.Advance(elapsed, d.extent())
	switch {
	case d.hunting:
		d.hunt(d.timeline.Head().Now(), slice)
	case d.player.At() > from && len(d.breakpoints) > 0:
		d.hunt(d.player.At(), 0)
	}
	if d.player.At() != from && !d.player.Paused() {
		d.packet = 0
	}
	d.resolve()
}

// Busy reports whether Advance has work to do right away, and not only as time passes.
func (d *Debugger) Busy() bool { return !d.caughtUp || d.hunting }

// Hunting reports whether it is running to a breakpoint.
func (d *Debugger) Hunting() bool { return d.hunting }

// Loading reports whether part of the recording has yet to be analysed.
func (d *Debugger) Loading() bool { return !d.caughtUp || d.survey != nil }

// Packet is the packet just after which the position is pinned, or 0.
func (d *Debugger) Packet() int { return d.packet }

// Still reports whether nothing can change without a command, or a word from [Debugger.Changed].
func (d *Debugger) Still() bool { return !d.Busy() && d.player.Paused() && !d.live }

// Settle finishes the job, loading and hunting, as a script needs before its next line.
func (d *Debugger) Settle() error {
	d.followTasks(true)
	for d.Busy() {
		d.Advance(0)
	}
	return d.broken
}

func (d *Debugger) load(work int) {
	if d.broken != nil {
		return
	}
	// Asked first, so that a recording that ends meanwhile gets one more load.
	d.live = d.timeline.Live()
	before := d.timeline.Options()
	if d.caughtUp, d.broken = d.timeline.Load(work); d.broken != nil {
		d.caughtUp, d.live = true, false
		d.notify("the rest can't be read: " + d.broken.Error())
	}
	if !d.timeline.Options().ReadsLike(before) {
		d.revision++
		d.session = nil
	}
}

func (d *Debugger) extent() playback.Extent {
	e := playback.Extent{Loaded: d.timeline.Head().Now(), Live: d.live}
	if e.End = e.Loaded; !d.caughtUp {
		e.End = max(e.Loaded, d.timeline.End())
	}
	return e
}

// resolve makes the session match the position.
func (d *Debugger) resolve() {
	var err error
	switch head := d.timeline.Head(); {
	case d.packet > 0 && !d.player.Waiting():
		d.session, err = d.timeline.SeekPacket(d.ConnID(), d.packet)
	case d.player.At() < head.Now() || len(d.breakpoints) > 0:
		// Breakpoints play on from this session, which the head can't be.
		d.session, err = d.timeline.Seek(d.player.At())
	default:
		d.session = head
	}
	if err != nil {
		d.notify("can't go to that moment: " + err.Error())
		d.session, d.packet = d.timeline.Head(), 0
		d.player.Stop(d.session.Now())
	}
	if !d.hindsight.covers(d) {
		d.hindsight = nil
	}
}

// maxNotices bounds what piles up when nobody takes the notices.
const maxNotices = 50

func (d *Debugger) notify(text string) {
	if len(d.notices) < maxNotices {
		d.notices = append(d.notices, safetext.Line(text))
	}
}

// Notices returns what has happened unasked since the last call, such as a breakpoint's hit.
func (d *Debugger) Notices() []string {
	notices := d.notices
	d.notices = nil
	return notices
}

// Timeline returns the recording, for forks. Seeking in it is the debugger's business.
func (d *Debugger) Timeline() *replay.Timeline { return d.timeline }

// Revision changes when the recording is analysed again, which outdates whatever was derived from it.
func (d *Debugger) Revision() int { return d.revision }

// Player returns a copy that tells the position and speed. Commands change them.
func (d *Debugger) Player() *playback.Player {
	p := *d.player
	return &p
}

// Session is the analysis at the position. It is valid until the next command or Advance.
func (d *Debugger) Session() *replay.Session { return d.session }

// ConnID is the connection in view: the one chosen, or else the first, or while live the first that is open.
func (d *Debugger) ConnID() int {
	conns := d.timeline.Head().Connections()
	if d.chosen != 0 || len(conns) == 0 {
		return d.chosen
	}
	if d.tap == nil && !d.live {
		return conns[0].ID
	}
	for _, c := range conns {
		if !c.Closed {
			return c.ID
		}
	}
	return conns[len(conns)-1].ID
}

// Conn is the connection in view at the position, or nil before it opens.
// At a finding, its ledger has counted that finding.
func (d *Debugger) Conn() *replay.Connection {
	c := d.session.Result(d.ConnID())
	if c == nil || d.hindsight == nil {
		return c
	}
	counted := *c
	counted.Ledger = c.Ledger.WithResultsOf(d.hindsight.ledger)
	return &counted
}

// loadedConn is the connection in view as far as it is loaded, or nil.
func (d *Debugger) loadedConn() *replay.Connection { return d.timeline.Head().Connection(d.ConnID()) }

var errNoConnection = errors.New("no connection is open at this moment")

// Findings are those of the connection in all that is loaded, so that going back to one doesn't hide the next.
func (d *Debugger) Findings() []model.Finding {
	if c := d.timeline.Head().Result(d.ConnID()); c != nil {
		return c.Ledger.Findings()
	}
	return nil
}

// FirstFinding is the number that a report gives the first of [Debugger.Findings].
func (d *Debugger) FirstFinding() int {
	number, id, head := 1, d.ConnID(), d.timeline.Head()
	for _, c := range head.Connections() {
		if c.ID == id {
			break
		}
		number += head.Result(c.ID).Ledger.FindingCount()
	}
	return number
}

// Marks returns the marks of all that is loaded, and those set on a file.
func (d *Debugger) Marks() []replay.Mark {
	return slices.Concat(d.timeline.Head().Marks(), d.bookmarks)
}

// Selected is the id of the chosen entity, or empty. It outlives the entity, which may be back after a seek.
func (d *Debugger) Selected() string { return d.selected }

// Select chooses an entity by its id.
func (d *Debugger) Select(id string) { d.selected = id }

// Highlight names the entity that a screen shows, for print and expect to use while none is chosen.
func (d *Debugger) Highlight(id string) { d.highlighted = id }

func (d *Debugger) atHand() string { return cmp.Or(d.selected, d.highlighted) }

// Filter returns the condition that entities must meet to be shown, or "".
func (d *Debugger) Filter() string {
	if d.filter == nil {
		return ""
	}
	return d.filter.String()
}

// Entities appends the entities at the position that pass the filter.
func (d *Debugger) Entities(dst []model.Entity) []model.Entity {
	c := d.Conn()
	if c == nil {
		return dst
	}
	from := len(dst)
	if dst = c.World.Entities(dst); d.filter == nil {
		return dst
	}
	s := query.SubjectOf(c, d.session.Now())
	kept := slices.DeleteFunc(dst[from:], func(e model.Entity) bool {
		match, _ := s.MatchEntity(d.filter, c, &e) // an entity for which it can't be worked out doesn't pass
		return !match
	})
	return dst[:from+len(kept)]
}
