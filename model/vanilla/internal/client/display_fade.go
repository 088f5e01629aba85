package client

import (
	"math"

	"ticktap/model/event"
)

const fadeFields = event.FieldOpacity | event.FieldBackground

// opacity is that of a display's text and of its background, from 0 to 1.
type opacity struct{ text, background float64 }

// The client's defaults.
const opaqueText, dimBackground = 0xff, 0x40000000

func (v *DisplayValues) opacity() opacity {
	return opacity{float64(v.textOpacity) / 0xff, float64(v.background>>24) / 0xff}
}

func (o opacity) Distance(other opacity) float64 {
	return max(math.Abs(o.text-other.text), math.Abs(o.background-other.background))
}

// fade is the part of a blend that changes opacity.
type fade struct{ from, to opacity }

func (f fade) At(progress float64) opacity {
	return opacity{f.from.text + (f.to.text-f.from.text)*progress, f.from.background + (f.to.background-f.from.background)*progress}
}
