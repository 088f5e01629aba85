package unreal

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"ticktap/internal/helper/uelog"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// process is what lasts from one play session to the next, until the editor or the game ends.
type process struct {
	version string
	// logging has the console variables that are known to be on.
	logging []event.LoggedKind
	link    []record.KeyValue
	// hadSession is true once a session has begun in the editor.
	hadSession bool
}

// restart ends the process.
func (im *importer) restart() {
	im.end(im.inEditor || !im.hadSession && len(im.logging) > 0)
	im.process = process{}
	im.begin(false)
}

// inherited returns the records that tell a new session what holds already.
func (im *importer) inherited() (records []record.Record) {
	if im.version != "" {
		records = append(records, im.text(im.version))
	}
	for _, v := range uelog.Variables {
		if slices.Contains(im.logging, v.What) {
			records = append(records, im.text(v.Name+` = "1"`))
		}
	}
	for _, kv := range im.link {
		records = append(records, record.NewSetting(im.clock.now, kv.Key, kv.Value))
	}
	return records
}

func (im *importer) setVersion(message []byte) {
	if e, ok := uelog.Parse(string(message)); ok && im.version == "" {
		im.version = "Engine Version: " + e.Version
		im.broadcast(im.text(im.version))
	}
}

func (im *importer) setLogging(what event.LoggedKind, on bool) {
	if slices.Contains(im.logging, what) == on {
		return
	}
	value := ` = "0"`
	if im.logging = slices.DeleteFunc(im.logging, func(k event.LoggedKind) bool { return k == what }); on {
		im.logging, value = append(im.logging, what), ` = "1"`
	}
	for _, v := range uelog.Variables {
		if v.What == what {
			im.broadcast(im.text(v.Name + value))
		}
	}
}

// shown follows a message that is only written while its variable is on. A variable can be set without an echo.
func (im *importer) shown(what event.LoggedKind) {
	switch what {
	case event.ClientError, event.ServerError:
		im.setLogging(event.LogsCorrections, true)
	case event.Rollback:
		im.setLogging(event.LogsRollbacks, true)
	case event.PhysicsSnap:
		im.setLogging(event.LogsSnaps, true)
	}
}

func (im *importer) setLink(key, value string) {
	kv := record.KeyValue{Key: key, Value: value}
	if !slices.Contains(im.link, kv) {
		im.link = append(slices.DeleteFunc(im.link, func(old record.KeyValue) bool { return old.Key == key }), kv)
		im.broadcast(record.NewSetting(im.clock.now, key, value))
	}
}

// resetLink replaces all values, as a profile does without logging its own.
func (im *importer) resetLink(profile string) {
	for _, kv := range slices.Clone(im.link) {
		switch {
		case kv.Key == "profile":
		case strings.EqualFold(profile, "off"):
			im.setLink(kv.Key, "0"+unitOf(kv.Key))
		default:
			im.setLink(kv.Key, "unknown")
		}
	}
	im.setLink("profile", profile)
}

func unitOf(key string) string {
	if strings.HasSuffix(key, "loss") {
		return "%"
	}
	return "ms"
}

var (
	// assignment matches what follows a variable's name in a command, in its echo, and in a line about an .ini file.
	assignment = regexp.MustCompile(`(?i)^(?: *= *"| +|:)(-?\d+|true|false)\b`)
	emulation  = regexp.MustCompile(`^(Pkt\w+) set to (\d{1,6})$`)
	profile    = regexp.MustCompile(`^Applying EmulationProfile (\w{1,40})`)
)

func hasFold(text []byte, start string) bool {
	const lower = 0x20
	return len(text) >= len(start) && text[0]|lower == start[0]|lower && bytes.EqualFold(text[:len(start)], []byte(start))
}

// configured takes a line about the version, a console variable or the network emulation, and reports whether it was one.
func (im *importer) configured(l *line) bool {
	text := l.message
	for _, start := range [...]string{"Cmd: ", "Set CVar [[", "Setting CVar [["} {
		text = bytes.TrimPrefix(text, []byte(start))
	}
	for _, v := range uelog.Variables {
		if !hasFold(text, v.Name) {
			continue
		}
		if m := assignment.FindSubmatch(text[len(v.Name):]); m != nil {
			im.setLogging(v.What, digits(m[1]) > 0 || hasFold(m[1], "true"))
		}
		return true
	}
	switch {
	case has(text, "Pkt"):
		if m := emulation.FindSubmatch(text); m != nil && uelog.LinkKeys[string(m[1])] != "" {
			key := uelog.LinkKeys[string(m[1])]
			im.setLink(key, string(m[2])+unitOf(key))
		}
	case has(text, "Applying EmulationProfile "):
		if m := profile.FindSubmatch(text); m != nil {
			im.resetLink(string(m[1]))
		}
	case hasFold(text, "NetEmulation.Off"):
		im.resetLink("off")
	case has(text, "Version: ") && string(l.category) == "LogInit":
		im.setVersion(append([]byte("Engine "), text...))
	default:
		return false
	}
	return true
}
