package clip

import (
	"maps"
	"slices"

	"ticktap/internal/helper/uelog"
	"ticktap/model/event"
	"ticktap/replay"
	"ticktap/replay/record"
)

// engineLog writes the messages of Unreal's log as events, so that nothing else of a line stays.
type engineLog struct {
	latest map[loggedSlot]*item
}

type loggedSlot struct {
	what  event.LoggedKind
	actor string
}

func (l *engineLog) remember(it *item, _ *replay.Connection) {
	if e, ok := it.event.(*event.Logged); ok {
		l.latest[loggedSlot{e.What, e.Actor}] = it
	}
}

func (l *engineLog) remembered() []*item { return slices.Collect(maps.Values(l.latest)) }

func (*engineLog) write(it *item) (out []record.Record, err error) {
	if e, ok := it.event.(*event.Logged); ok {
		r := it.Record
		r.Kind = record.Text
		r.Data, err = uelog.Encode(e)
		out = append(out, r)
	}
	return out, err
}
