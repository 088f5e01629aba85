package cli

import (
	"errors"
	"strconv"
	"strings"
)

// defaultMaxSize is days of a busy server, and leaves a forgotten tap's disk some room.
const defaultMaxSize = 4e9

// sizeFlag is a number of bytes.
type sizeFlag int64

var sizeUnits = []struct {
	name  string
	bytes float64
}{{"GB", 1e9}, {"MB", 1e6}, {"KB", 1e3}}

func (f *sizeFlag) Set(text string) error {
	if text == "0" {
		*f = 0
		return nil
	}
	for _, unit := range sizeUnits {
		number, ok := strings.CutSuffix(strings.ToUpper(text), unit.name)
		n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		n *= unit.bytes
		inRange := n >= 1e3 && n <= 1e15
		if ok && err == nil && inRange {
			*f = sizeFlag(n)
			return nil
		}
	}
	return errors.New("write a size of 1KB or more, as 500MB or 2GB, or 0 for no cap")
}

func (f *sizeFlag) String() string {
	for _, unit := range sizeUnits {
		if float64(*f) >= unit.bytes {
			return strconv.FormatFloat(float64(*f)/unit.bytes, 'f', -1, 64) + unit.name
		}
	}
	return "0"
}

func (*sizeFlag) Type() string { return "SIZE" }
