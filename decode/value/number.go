package value

import (
	"math"
	"math/bits"
	"strconv"
)

// maxDigits is how many decimal digits always fit a uint64.
const maxDigits = 19

var powersOfTen = [maxDigits]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// number converts plain decimals as it scans them, for they are most of a snapshot.
func (p *parser) number(from int) int {
	start := from
	if p.peek(from) == '-' {
		start++
	}
	mantissa, i := p.digits(0, start)
	digits, places := i-start, 0
	if digits == 0 || digits > 1 && p.in[start] == '0' {
		return p.expected("a value", from)
	}
	if p.peek(i) == '.' {
		fraction := i + 1
		mantissa, i = p.digits(mantissa, fraction)
		if places = i - fraction; places == 0 {
			return p.expected("a digit", i)
		}
	}
	plain := digits+places <= maxDigits
	if c := p.peek(i); c == 'e' || c == 'E' {
		exponent := i + 1
		if c := p.peek(exponent); c == '+' || c == '-' {
			exponent++
		}
		if _, i = p.digits(0, exponent); i == exponent {
			return p.expected("a digit", i)
		}
		plain = false
	}
	var f float64
	if plain {
		f = divide(mantissa, powersOfTen[places])
	} else {
		f, _ = strconv.ParseFloat(string(p.in[start:i]), 64) // the syntax is sound, and an overflow gives infinity
	}
	if start > from {
		f = -f
	}
	p.doc.add(Number, f, span{uint32(from), uint32(i)})
	return i
}

// digits appends a run of digits to n, which may overflow.
func (p *parser) digits(n uint64, i int) (uint64, int) {
	for in := p.in; i < len(in) && in[i]-'0' <= 9; i++ {
		n = n*10 + uint64(in[i]-'0')
	}
	return n, i
}

// divide returns the float64 nearest to n over a power of ten.
func divide(n, power uint64) float64 {
	if n <= maxExact {
		return float64(n) / float64(power) // both are exact, so there is one rounding
	}
	// JavaScript prints 17 digits. Take a quotient of 62 or 63 bits and set its
	// last one if anything remains, so that the conversion rounds correctly.
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(power)
	n <<= up
	quotient, rest := bits.Div64(n>>2, n<<62, power<<down)
	scale := math.Float64frombits(uint64(1023+down-up-62) << 52)
	return float64(int64(quotient|min(rest, 1))) * scale
}
