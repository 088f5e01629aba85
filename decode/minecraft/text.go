package minecraft

// This file reduces text components to their words.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// maxText bounds the bytes kept of a text, which serves only as a label.
	maxText = 1024
	// maxTextDepth bounds recursion. Deeper parts are left out.
	maxTextDepth = 64
)

// text reads a text component.
func (d *Decoder) text() string {
	if d.layout.NBTText {
		return plain(d.r.nbtText(d.rootTag(), 0))
	}
	return plain(jsonText(d.r.bytes()))
}

func (d *Decoder) skipText() {
	if d.layout.NBTText {
		d.skipNBT()
	} else {
		d.r.bytes()
	}
}

// component is the members of a text component that hold words, each already flattened.
type component struct {
	text, key, fallback, extra string
	arguments                  []string
}

// member returns where the words of a member go, or nil if it holds none.
func (c *component) member(name string) *string {
	switch name {
	case "text", "": // NBT wraps the elements of a mixed list under an empty name
		return &c.text
	case "translate", "keybind", "selector":
		return &c.key
	case "fallback":
		return &c.fallback
	case "extra":
		return &c.extra
	}
	return nil
}

// words shows a translation as its key and arguments, as we have no language files.
func (c *component) words() string {
	own := cmp.Or(c.text, c.fallback, c.key)
	for _, argument := range c.arguments {
		if before, after, found := strings.Cut(own, "%s"); found {
			own = clip(before + argument + after)
		} else {
			own = join(own, " "+argument)
		}
	}
	return join(own, c.extra)
}

// jsonText takes what isn't JSON as bare words, as the lenient client does.
func jsonText(data []byte) string {
	var value any
	if json.Unmarshal(data, &value) != nil {
		return clip(string(data))
	}
	return jsonWords(value, 0)
}

func jsonWords(value any, depth int) (words string) {
	if value == nil || depth > maxTextDepth {
		return ""
	}
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			words = join(words, jsonWords(element, depth+1))
		}
		return words
	case map[string]any:
		var c component
		for _, name := range [...]string{"selector", "keybind", "translate", "fallback", "text", "extra"} {
			if member, ok := value[name]; ok {
				*c.member(name) = jsonWords(member, depth+1)
			}
		}
		arguments, _ := value["with"].([]any)
		for _, argument := range arguments {
			c.addArgument(jsonWords(argument, depth+1))
		}
		return c.words()
	case string:
		return clip(value)
	}
	return fmt.Sprint(value)
}

func (c *component) addArgument(words string) {
	// The game's own translations take far fewer, and each costs a pass over the text.
	const maxArguments = 16
	if len(c.arguments) < maxArguments {
		c.arguments = append(c.arguments, words)
	}
}

func (r *reader) nbtText(tag uint8, depth int) (words string) {
	switch {
	case depth > maxTextDepth:
		r.skipTag(tag, depth)
	case tag == tagString:
		return clip(javaString(r.nbtString()))
	case tag == tagInt:
		return strconv.Itoa(int(r.i32()))
	case tag == tagList:
		for element, n := r.nbtList(); n > 0 && !r.failed(); n-- {
			words = join(words, r.nbtText(element, depth+1))
		}
	case tag == tagCompound:
		return r.nbtComponent(depth)
	default:
		r.skipTag(tag, depth)
	}
	return words
}

func (r *reader) nbtComponent(depth int) string {
	var c component
	for tag := r.u8(); tag != tagEnd; tag = r.u8() {
		name := r.nbtString()
		switch into := c.member(string(name)); {
		case into != nil:
			*into = r.nbtText(tag, depth+1)
		case tag == tagList && string(name) == "with":
			for element, n := r.nbtList(); n > 0 && !r.failed(); n-- {
				c.addArgument(r.nbtText(element, depth+1))
			}
		default:
			r.skipTag(tag, depth+1)
		}
	}
	return c.words()
}

// javaString decodes Java's modified UTF-8, which spends two bytes on NUL and
// writes a character past U+FFFF as two surrogates.
func javaString(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	var units []uint16
	for len(b) > 0 {
		char, size := utf8.DecodeRune(b)
		switch {
		case len(b) >= 3 && b[0] == 0xed:
			units, size = append(units, 0xd000|uint16(b[1]&0x3f)<<6|uint16(b[2]&0x3f)), 3
		case bytes.HasPrefix(b, []byte{0xc0, 0x80}):
			units, size = append(units, 0), 2
		default:
			units = utf16.AppendRune(units, char)
		}
		b = b[size:]
	}
	return string(utf16.Decode(units))
}

func join(a, b string) string {
	if len(a) > maxText-utf8.UTFMax {
		return a
	}
	return clip(a + b)
}

// clip cuts s to maxText bytes, between characters.
func clip(s string) string {
	if len(s) <= maxText {
		return s
	}
	return strings.Clone(strings.ToValidUTF8(s[:maxText], ""))
}

// plain drops the formatting codes, each a § and one more character.
func plain(s string) string {
	inCode := false
	return strings.Map(func(r rune) rune {
		if inCode || r == '§' {
			inCode = !inCode
			return -1
		}
		return r
	}, s)
}
