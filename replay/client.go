package replay

import (
	"fmt"
	"strings"

	"ticktap/internal/helper/hint"
	"ticktap/model/snapshot"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// ClientSetting is how a recording keeps the client to assume for all of it.
func ClientSetting(c snapshot.Choice) record.KeyValue {
	preset, changes := c.Words()
	return record.KeyValue{Key: record.ClientKey, Value: strings.Join(append([]string{preset}, changes...), ",")}
}

// withStoredClient puts the last client that a finished recording keeps under o's own settings, unless o names a preset.
func (o Options) withStoredClient(log *ttap.Log) (Options, error) {
	preset, own := o.Client.Words()
	if preset != "" {
		return o, nil
	}
	var r record.Record
	for cursor, opened := log.Cursor(ttap.Position{}), false; ; {
		// A damaged part is told of by the session that plays it.
		if more, _ := cursor.Next(&r, ttap.MaxTime); !more {
			break
		}
		if r.Kind == record.Open && !opened {
			opening, _ := record.Unmarshal[record.Opening](r.Data)
			if opened = true; opening.Game != record.WebSocket {
				return o, nil
			}
		}
		if r.Sets(record.ClientKey) {
			setting, _ := record.Unmarshal[record.KeyValue](r.Data) // Sets has read it
			o.storedClient = setting.Value
		}
	}
	if o.storedClient == "" {
		return o, nil
	}
	words := strings.Split(o.storedClient, ",")
	var err error
	if o.Client, err = snapshot.Choose(words[0], append(words[1:], own...)); err != nil {
		err = hint.With(fmt.Errorf("the client that it keeps can't be used: %w", err), "give another with --client PRESET")
	}
	return o, err
}
