package mcpr

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/internal/unpack"
	"ticktap/replay/record"
)

// maxJSON bounds what a small archive can inflate to in memory. It has room for
// the UUIDs of 100,000 players, or as many markers as anyone could set.
const maxJSON = 4 << 20

type metadata struct {
	ServerName string `json:"serverName"`
	Release    string `json:"mcversion"`
	// Protocol is a number from ReplayMod, and a string from SniffCraft.
	Protocol      json.RawMessage `json:"protocol"`
	FormatVersion int             `json:"fileFormatVersion"`
}

// opening describes the connection, and works out from its packets what the metadata doesn't say.
func (im *importer) opening(files unpack.Folder, o Options) record.Opening {
	opening, err := readOpening(files)
	if err == nil {
		return opening
	}
	packets := sample(files[packetsName])
	if len(packets) > 0 && o.FindVersion != nil {
		opening.InPlay = !slices.Contains(loginStarts, packets[0].Data[0])
	}
	if opening.Protocol = o.Protocol; o.Protocol != 0 {
		return opening
	}
	if o.FindVersion != nil {
		opening.Protocol = o.FindVersion(opening, packets)
	}
	if v, ok := protocol.Lookup(opening.Protocol); ok {
		im.warn("the replay doesn't name its Minecraft version (%v). Its packets fit %s; if it is a neighbouring release, name that with --as-version", err, v.Name)
	} else {
		im.warn("the replay's Minecraft version is unknown: %v", err)
	}
	return opening
}

// loginStarts are the ids that a replay's login can start with: its success, compression, or a mod's request.
var loginStarts = []byte{loginSuccess, 0x03, 0x04}

// readOpening describes the connection. The result is usable despite an error,
// which says why it has no protocol.
func readOpening(files unpack.Folder) (record.Opening, error) {
	opening := record.Opening{Game: record.Minecraft, Source: record.ReplayMod}
	meta, err := readJSON[metadata](files, metadataName)
	if err != nil {
		return opening, err
	}
	opening.Server, opening.InPlay = meta.ServerName, meta.FormatVersion > 0 && meta.FormatVersion < formatVersion
	if n, err := strconv.ParseInt(strings.Trim(string(meta.Protocol), `"`), 10, 32); err == nil && n > 0 {
		opening.Protocol = int(n)
		return opening, nil
	}
	version, ok := protocol.Named(meta.Release)
	if !ok {
		return opening, fmt.Errorf("%s has no protocol, and %.32q is not a known release", metadataName, meta.Release)
	}
	opening.Protocol = version.Number
	return opening, nil
}

// length is how long a replay lasts, by its metadata.
type length struct {
	Generator string `json:"generator"`
	Millis    int32  `json:"duration"`
	Closed    bool   `json:"closed"`
}

// readEnd returns the record that ends a replay, so that rules which wait for more evidence
// give their verdict. A whole one of ours can outlast its packets; others close at their last.
func readEnd(files unpack.Folder, whole bool) record.Record {
	end := record.Record{Conn: conn, Kind: record.Close}
	if l, err := readJSON[length](files, metadataName); err == nil && whole && l.Generator == generator {
		if end.Time = time.Duration(l.Millis) * time.Millisecond; !l.Closed {
			end.Kind = record.Mark // an empty one changes nothing but the length
		}
	}
	return end
}

type marker struct {
	at   time.Duration
	name string
}

type storedMarker struct {
	Millis int32 `json:"realTimestamp"`
	Value  struct {
		Name string `json:"name"`
	} `json:"value"`
}

// editPrefix starts the markers that tell ReplayMod's editor where to cut.
const editPrefix = "_RM_"

// readMarkers returns the player's markers in order of time.
func readMarkers(files unpack.Folder) ([]marker, error) {
	if files[markersName] == nil {
		return nil, nil
	}
	stored, err := readJSON[[]storedMarker](files, markersName)
	if err != nil {
		return nil, err
	}
	var markers []marker
	for _, m := range stored {
		if !strings.HasPrefix(m.Value.Name, editPrefix) {
			// A mark with no name would end a segment instead of starting one.
			markers = append(markers, marker{time.Duration(m.Millis) * time.Millisecond, cmp.Or(m.Value.Name, "marker")})
		}
	}
	slices.SortStableFunc(markers, func(a, b marker) int { return cmp.Compare(a.at, b.at) })
	return markers, nil
}

func readJSON[T metadata | length | []storedMarker](files unpack.Folder, name string) (T, error) {
	var v T
	if files[name] == nil {
		return v, fmt.Errorf("%s is missing", name)
	}
	r, err := files[name]()
	if err != nil {
		return v, fmt.Errorf("%s: %w", name, err)
	}
	defer r.Close()
	if err := json.NewDecoder(io.LimitReader(r, maxJSON)).Decode(&v); err != nil {
		return v, fmt.Errorf("%s: %w", name, err)
	}
	return v, nil
}
