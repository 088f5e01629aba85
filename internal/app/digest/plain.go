package digest

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"ticktap/internal/app/eventjson"
	"ticktap/model/event"
)

// longestPlain is more than a row shows.
const longestPlain = 300

// plain returns the fields of any event as words, with its numbers rounded. It leaves out the id of its subject.
func plain(e event.Event) string {
	text, err := eventjson.Fields(e)
	if err != nil {
		return err.Error()
	}
	tokens := json.NewDecoder(bytes.NewReader(text))
	if _, named := event.Subject(e); named && bytes.HasPrefix(text, []byte(`{"id":`)) {
		for range 3 {
			_, _ = tokens.Token() // if one fails, so does the next
		}
	}
	var words []string
	for length := 0; length < longestPlain; {
		token, err := tokens.Token()
		if err != nil {
			break
		}
		var word string
		switch v := token.(type) {
		case float64:
			word = round(v)
		case string:
			word = v
		case bool:
			word = strconv.FormatBool(v)
		case nil:
			word = "none"
		default:
			continue
		}
		words, length = append(words, word), length+len(word)+1
	}
	return strings.Join(words, " ")
}
