package clip

import (
	"slices"

	"ticktap/decode/game"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// copyOriginal keeps the messages as they are. That takes all those before the window
// too: a patch means nothing without the ones before, and a real client needs its terrain.
func copyOriginal(sink record.Sink, log *ttap.Log, o replay.Options, w Window) (Summary, error) {
	conns, err := neededFor(log, o.Conn)
	if err != nil {
		return Summary{}, err
	}
	out, err := newFramer(sink, w, false)
	if err == nil && o.Mapping != nil {
		// A guess from the shorter file might differ.
		err = sink.Append(record.NewSetting(0, record.MappingKey, o.Mapping.Source))
	}
	if err == nil {
		err = o.StoreTypes(sink)
	}
	opened := false
	var r record.Record
	for cursor, more := log.Cursor(ttap.Position{}), true; more && err == nil; {
		more, err = cursor.Next(&r, w.To)
		kept := o.Conn == 0 || r.Conn == 0 || slices.Contains(conns, r.Conn)
		if more && kept {
			if o.Mapping != nil && r.SaysHowToRead() || o.Replaces(&r) {
				continue
			}
			wanted := o.Conn == 0 || r.Conn == o.Conn
			opened = opened || r.Kind == record.Open && wanted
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

// neededFor returns conn and the earlier connections that it reconnects, without which it can't be decoded.
func neededFor(log *ttap.Log, conn int) ([]int, error) {
	needed, bySession := []int{conn}, map[string][]int{}
	err := log.Each(func(r *record.Record) error {
		if r.Kind != record.Open {
			return nil
		}
		o, err := record.Unmarshal[record.Opening](r.Data)
		if session := game.Session(o); session != "" {
			if bySession[session] = append(bySession[session], r.Conn); r.Conn == conn {
				needed = bySession[session]
			}
		}
		return err
	})
	return needed, err
}
