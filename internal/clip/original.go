package clip

import (
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// copyOriginal keeps the messages as they are. That takes all those before the window
// too: a patch means nothing without the ones before, and a real client needs its terrain.
func copyOriginal(sink record.Sink, log *ttap.Log, o replay.Options, w Window) (Summary, error) {
	out, err := newFramer(sink, w, false)
	if err == nil && o.Mapping != nil {
		// A guess from the shorter file might differ.
		err = sink.Append(setting(0, record.MappingKey, o.Mapping.Source))
	}
	opened := false
	var r record.Record
	for cursor, more := log.Cursor(ttap.Position{}), true; more && err == nil; {
		if more, err = cursor.Next(&r, w.To); more && (o.Conn == 0 || r.Conn == 0 || r.Conn == o.Conn) {
			opened = opened || r.Kind == record.Open
			err = out.Append(r)
		}
	}
	switch {
	case err != nil:
		return Summary{}, err
	case !opened:
		return Summary{}, errNoConnection(o, w)
	}
	return Summary{Window: w}, out.finish()
}
