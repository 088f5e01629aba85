package har

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"ticktap/replay/record"
)

// entry is the part of a request and its reply that matters here.
type entry struct {
	started, resourceType string
	// millis is how long the request took.
	millis  float64
	request struct {
		Method, URL string
		Headers     []record.Header
		PostData    body
	}
	response struct {
		Status  int
		Headers []record.Header
		Content body
	}
	// listed is true if the entry has a list of messages, even an empty one.
	listed   bool
	messages []message
}

type body struct {
	Text, Encoding string
	File           string `json:"_file"`
}

// frame is a WebSocket message as the file has it.
type frame struct {
	Type   string
	Time   float64
	Opcode int
	Data   *string
}

// stream walks a JSON text without holding it.
type stream struct{ *json.Decoder }

// each calls member for each value in the next array or object, with its key in lower case. Null has none.
func (s stream) each(opener json.Delim, member func(key string) error) error {
	token, err := s.Token()
	if err != nil || token == nil {
		return err
	}
	if token != opener {
		return fmt.Errorf("expected %v", opener)
	}
	for s.More() {
		var key string
		if opener == '{' {
			if token, err = s.Token(); err != nil {
				return err
			}
			key, _ = token.(string)
		}
		if err := member(strings.ToLower(key)); err != nil {
			return err
		}
	}
	_, err = s.Token()
	return err
}

// into decodes the next value, and leaves alone the fields whose type is wrong.
func (s stream) into(v any) error {
	err := s.Decode(v)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

func (s stream) skip() error { return s.into(&struct{}{}) }

func (im *importer) read(r io.Reader) error {
	s := newStream(r)
	err := s.each('{', func(key string) error {
		if key != "log" {
			return s.skip()
		}
		return s.each('{', func(key string) error {
			switch key {
			case "creator":
				return s.into(&struct{ Name *string }{&im.creator})
			case "entries":
				return s.each('[', func(string) error { return im.readEntry(s) })
			}
			return s.skip()
		})
	})
	if err != nil {
		return fmt.Errorf("after byte %d: %w", s.InputOffset(), err)
	}
	return nil
}

// readEntry keeps what it has read even when it fails.
func (im *importer) readEntry(s stream) error {
	var e entry
	err := s.each('{', func(key string) error {
		switch key {
		case "starteddatetime":
			return s.into(&e.started)
		case "time":
			return s.into(&e.millis)
		case "_resourcetype":
			return s.into(&e.resourceType)
		case "request":
			return s.into(&e.request)
		case "response":
			return s.into(&e.response)
		case "_websocketmessages":
			e.listed = true
			return s.each('[', func(string) error { return im.readFrame(s, &e) })
		}
		return s.skip()
	})
	im.add(&e)
	return err
}

func (im *importer) readFrame(s stream, e *entry) error {
	if im.held > maxHeld {
		return fmt.Errorf("more than %d MiB of messages", maxHeld>>20)
	}
	var f frame
	if err := s.into(&f); err != nil {
		return err
	}
	if m, ok := im.fromFrame(f); ok {
		e.messages = append(e.messages, m)
	}
	return nil
}
