package layout

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

type kind uint8

// The integers come first.
const (
	unsigned kind = iota + 1
	signed
	boolean
	varint
	zigzag
	float
	utf8Text
	utf16Text
	rawBytes
	align
	group
)

// scalar is a type without parts.
type scalar struct {
	kind kind
	// bits is the size, or that of one unit of a varint or a text.
	bits int
	big  bool
}

func (s scalar) isInteger() bool { return s.kind >= unsigned && s.kind <= zigzag }
func (s scalar) isText() bool    { return s.kind >= utf8Text && s.kind <= rawBytes }

var (
	namedTypes = map[string]scalar{
		"bool": {kind: boolean, bits: 8}, "bit": {kind: boolean, bits: 1},
		"varint": {kind: varint, bits: 8}, "zigzag": {kind: zigzag, bits: 8},
		"f16": {kind: float, bits: 16}, "f32": {kind: float, bits: 32}, "f64": {kind: float, bits: 64},
		"string": {kind: utf8Text, bits: 8}, "utf16": {kind: utf16Text, bits: 16}, "bytes": {kind: rawBytes, bits: 8},
		"align": {kind: align},
	}
	integerForm = regexp.MustCompile(`^[ui]([1-9]|[1-5][0-9]|6[0-4])$`)
)

func parseScalar(word string, big bool) (s scalar, ok bool) {
	word = strings.ToLower(word)
	ordered := strings.HasSuffix(word, "le") || strings.HasSuffix(word, "be")
	if ordered {
		word, big = word[:len(word)-2], strings.HasSuffix(word, "be")
	}
	if s, ok = namedTypes[word]; !ok && integerForm.MatchString(word) {
		s.kind, ok = unsigned, true
		if s.bits, _ = strconv.Atoi(word[1:]); word[0] == 'i' {
			s.kind = signed
		}
	}
	s.big = big
	// Only whole bytes have an order of their own.
	if !ok || ordered && s.bits%8 != 0 {
		return scalar{}, false
	}
	return s, true
}

// parseInteger returns a negative number in two's complement.
func parseInteger(text string) (uint64, error) {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return uint64(n), nil
	}
	n, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return n, nil
}

// parseValue reads a constant, which the type must be able to hold.
func (s scalar) parseValue(text string) (uint64, error) {
	if !s.isInteger() {
		return 0, fmt.Errorf("only an integer type can have the value %s", text)
	}
	n, err := parseInteger(text)
	if err == nil && s.kind < varint && s.extend(n) != n {
		err = fmt.Errorf("%s doesn't fit the type", text)
	}
	return n, err
}

// extend keeps the type's bits of n, and repeats its sign above them.
func (s scalar) extend(n uint64) uint64 {
	spare := uint(64-s.bits) & 63
	if s.kind == signed {
		return uint64(int64(n<<spare) >> spare)
	}
	return n << spare >> spare
}

func (s scalar) toFloat(n uint64) float64 {
	switch s.bits {
	case 32:
		return float64(math.Float32frombits(uint32(n)))
	case 64:
		return math.Float64frombits(n)
	}
	sign, exponent, fraction := 1-2*float64(n>>15), int(n>>10&31), float64(n&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
