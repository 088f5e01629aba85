package follower

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGridFindsWhatAFullSearchFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	somewhere := func() vec { return vec{random.Float64()*600 - 300, random.Float64() * 8, random.Float64()*60 - 30} }
	var g Grid
	points := make([]vec, 1000)
	for i := range points {
		points[i] = somewhere()
		g.Add(i, points[i])
	}
	for range 500 {
		at := somewhere()
		var got, want []int
		g.Near(at, func(i int) bool { got = append(got, i); return true })
		for i, p := range points {
			if p.Sub(at).Len() <= Reach {
				want = append(want, i)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("near %v: got %v, want %v", at, got, want)
		}
	}
}
