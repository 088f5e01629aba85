package tui

import "math"

type cameraMode int

const (
	fitting cameraMode = iota
	following
	free
)

func (m cameraMode) String() string { return [...]string{"fit", "follow", "free"}[m] }

// The scale runs from a relative move's smallest step to a whole world in one pane.
const (
	minScale = 1.0 / 4096
	maxScale = 1 << 20
)

// camera maps the ground to dots. Its zero value fits whatever it is shown.
type camera struct {
	mode cameraMode
	x, z float64
	// scale is in units a dot, or 0 before the first fit.
	scale float64
}

// bounds is a rectangle on the ground.
type bounds struct {
	minX, minZ, maxX, maxZ float64
	filled                 bool
}

func (b *bounds) add(x, z float64) {
	if !b.filled {
		*b = bounds{x, z, x, z, true}
	}
	outsideX := x < b.minX || x > b.maxX
	outsideZ := z < b.minZ || z > b.maxZ
	// Nearly every place is inside already, and comparing is quicker than min and max.
	if outsideX || outsideZ {
		b.minX, b.maxX = min(b.minX, x), max(b.maxX, x)
		b.minZ, b.maxZ = min(b.minZ, z), max(b.maxZ, z)
	}
}

// fit shows b in an area of dots. It moves only when b leaves the view or
// shrinks to a third of it, and then leaves a margin, so the map holds still.
func (c *camera) fit(b bounds, width, height float64) {
	if !b.filled {
		return
	}
	const smallestView = 6 // units: a lone entity gets some surroundings
	need := max(max(b.maxX-b.minX, smallestView)/width, max(b.maxZ-b.minZ, smallestView)/height)
	halfW, halfH := c.scale*(width/2-1), c.scale*(height/2-1)
	fitsX := b.minX >= c.x-halfW && b.maxX <= c.x+halfW
	fitsZ := b.minZ >= c.z-halfH && b.maxZ <= c.z+halfH
	inside := fitsX && fitsZ
	if c.scale > 0 && inside && need*3 > c.scale {
		return
	}
	c.x, c.z = b.minX/2+b.maxX/2, b.minZ/2+b.maxZ/2
	if c.scale < need*1.2 || c.scale >= need*3 {
		c.scale = min(need*1.4, maxScale)
	}
}

func (c *camera) zoom(factor float64) {
	if c.scale == 0 {
		return
	}
	c.scale = min(max(c.scale*factor, minScale), maxScale)
	if c.mode == fitting {
		c.mode = following // the middle of a fit is often empty ground
	}
}

func (c *camera) pan(dotsX, dotsZ float64) {
	c.x, c.z, c.mode = c.x+dotsX*c.scale, c.z+dotsZ*c.scale, free
}

func (c *camera) toggleFollow() {
	if c.mode == following {
		c.mode = free
	} else {
		c.mode = following
	}
}

// offset returns how many dots a place lies from the centre, within what an int holds.
func (c *camera) offset(x, z float64) (int, int) {
	return wholeDots((x - c.x) / c.scale), wholeDots((z - c.z) / c.scale)
}

// wholeDots runs for every mark of every entity, where min and max are slow.
func wholeDots(d float64) int {
	const far = 1e6
	switch {
	case d > far:
		return far
	case d > -far:
		return int(math.Floor(d))
	}
	return -far
}

// roundLength returns the least of 1, 2 or 5 times a power of ten that is at least v.
func roundLength(v float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(v))))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= v {
			return m * power
		}
	}
	return 10 * power
}
