package replay

import (
	"fmt"

	"ticktap/decode/game"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// withStored takes a description of the game's types that a recording stores, unless o has its own.
func (o Options) withStored(setting record.KeyValue) (_ Options, err error) {
	switch {
	case setting.Value == "":
	case setting.Key == record.ComponentsKey && o.Components == nil:
		if o.Components, err = game.ParseComponents(setting.Value); err != nil {
			err = hint.With(fmt.Errorf("its components can't be used: %w", err), "give others with --components FILE")
		}
	case setting.Key == record.ProtoKey && o.Proto == nil:
		o.protoStored = true
		if o.Proto, err = message.ParseProto(setting.Value); err != nil {
			err = hint.With(fmt.Errorf("its protobuf types can't be used: %w", err), "give others with --proto FILE")
		}
	}
	return o, err
}

// Types returns the descriptions of the game's types that o has, and a fitted client, as settings for a recording to store.
func (o Options) Types() (settings []record.KeyValue) {
	if o.Components != nil {
		settings = append(settings, record.KeyValue{Key: record.ComponentsKey, Value: o.Components.Source})
	}
	if o.Proto != nil {
		settings = append(settings, record.KeyValue{Key: record.ProtoKey, Value: o.Proto.Source})
	}
	if o.storedClient != "" {
		settings = append(settings, record.KeyValue{Key: record.ClientKey, Value: o.storedClient})
	}
	return settings
}

// StoreTypes writes [Options.Types] at the start of a copy of a recording.
func (o Options) StoreTypes(sink record.Sink) error {
	for _, setting := range o.Types() {
		if err := sink.Append(record.NewSetting(0, setting.Key, setting.Value)); err != nil {
			return err
		}
	}
	return nil
}

// Replaces reports whether that copy must leave out r: older types, or a guess that was made without the new ones.
func (o Options) Replaces(r *record.Record) bool {
	if o.Proto != nil && !o.protoStored && r.Sets(record.MappingKey) {
		setting, _ := record.Unmarshal[record.KeyValue](r.Data) // Sets has read it
		m, err := mapping.Parse(setting.Value)
		return err == nil && m.Guessed
	}
	return o.Components != nil && r.Sets(record.ComponentsKey) || o.Proto != nil && r.Sets(record.ProtoKey)
}

// Survey looks through a whole recording with o's protobuf types.
func (o Options) Survey(log *ttap.Log) (Surveyed, error) {
	s := o.surveyor(log)
	_, err := s.Look()
	return s.Result(), err
}

func (o Options) surveyor(log *ttap.Log) *Surveyor {
	s := NewSurveyor(log)
	if !o.protoStored {
		s.types.Proto = o.Proto
		s.guesser.SetProto(o.Proto)
	}
	return s
}

// takeProto takes the protobuf types that a recording stores, unless the user gave others.
func (s *Surveyor) takeProto(setting record.KeyValue) (err error) {
	if s.types.Proto == nil {
		s.types, err = s.types.withStored(setting)
		s.guesser.SetProto(s.types.Proto)
	}
	s.sameProto = err == nil && s.types.Proto != nil && s.types.Proto.Source == setting.Value
	return err
}

// outdated reports whether a stored mapping is a guess that was made without the protobuf types in use.
func (s *Surveyor) outdated(m *mapping.Mapping) bool {
	return m.Guessed && s.types.Proto != nil && !s.sameProto
}
