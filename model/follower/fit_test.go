package follower

import (
	"math"
	"testing"

	"ticktap/model"
)

func TestHitThresholds(t *testing.T) {
	explains := func(f formula, c chase) bool {
		c.ticks = 40
		return f.explains(c.targets())
	}
	bothSides(t, "on the formula", 0.011, 0.009, func(z float64) bool {
		return explains(formula{}, chase{path: steady, place: beside(steady, vec{0, 0, z})})
	})
	bothSides(t, "on a formula with a lead", 0.026, 0.024, func(z float64) bool {
		return explains(formula{lead: 1}, chase{path: steady, place: beside(steady, vec{0.25, 0, z})})
	})
	bothSides(t, "on another player's path", 0.14, 0.13, func(z float64) bool {
		return explains(formula{}, chase{remote: true, path: steady, place: beside(steady, vec{0, 0, z})})
	})
	bothSides(t, "on an old position of another player", 0.031, 0.029, func(z float64) bool {
		return explains(formula{stale: true, delay: 4}, chase{remote: true, path: steady, place: beside(steady, vec{-1, 0, z})})
	})
	bothSides(t, "2 blocks before another player's view", 0.071, 0.069, func(x float64) bool {
		return explains(formula{frame: heading, offset: vec{0, 0, 2}}, chase{remote: true, path: stand, place: beside(stand, vec{x, 0, 2})})
	})
	bothSides(t, "late by jitter", 3, 2, func(n int) bool { return explains(formula{}, chase{path: steady, place: delayed(steady, n)}) })
	missing := func(path func(int) vec) func(int) bool {
		return func(misses int) bool {
			return explains(formula{}, chase{path: path, place: func(n int) vec {
				if n >= 1 && n <= misses {
					return path(n).Add(vec{0, float64(n)})
				}
				return path(n)
			}})
		}
	}
	bothSides(t, "few misses in 40", 5, 4, missing(steady))
	bothSides(t, "few moves while the player stands", 3, 2, missing(stand))
}

func TestSearchThresholds(t *testing.T) {
	best := func(c chase, ping model.Measure) estimate {
		c.ticks = 60
		targets, l := c.targets()
		return search(targets, l, world, ping)
	}
	stroll, noPing := walk(0.25, 5, 30), model.Number(0)
	findsDelay := func(ping model.Measure) func(int) bool {
		return func(n int) bool {
			return best(chase{path: stroll, place: delayed(stroll, n)}, ping).delay == float64(n)
		}
	}
	bothSides(t, "a delay beyond the ping", 11, 10, findsDelay(noPing))
	bothSides(t, "a delay with an unknown ping", 13, 12, findsDelay(model.Measure{}))
	bothSides(t, "the longest delay", 21, 20, findsDelay(model.Number(18)))
	bothSides(t, "a negative lead", -0.8, -0.7, func(lead float64) bool {
		return math.Abs(best(chase{path: stroll, place: leading(stroll, lead)}, noPing).lead-lead) < 0.01
	})
	bothSides(t, "near enough to the next delay to leave the ping", 0.505, 0.508, func(delay float64) bool {
		uneven := func(n int) vec { return vec{0.25 * float64(n), 0, 0.05 * math.Sin(float64(n)*math.Pi/6)} }
		return best(chase{path: uneven, place: leading(uneven, -delay)}, noPing).delay == 1
	})
	// The entity is held before a player who turns on the spot, and bobs up and down.
	turns := func(arm, bob float64, yaw func(int) float64) bool {
		return best(chase{path: stand, yaw: yaw, place: func(n int) vec {
			sin, cos := math.Sincos(yaw(n) * math.Pi / 180)
			return vec{-arm * sin, bob * float64(n%2*2-1), arm * cos}
		}}, noPing).frame != world
	}
	spin := func(n int) float64 { return 6 * float64(n) }
	bothSides(t, "an arm that swings", 0.049, 0.051, func(arm float64) bool { return turns(arm, 0, spin) })
	bothSides(t, "a turn that explains enough", 0.15, 0.12, func(bob float64) bool { return turns(0.1, bob, spin) })
	bothSides(t, "a turn that is more than rounding", 0.011, 0.012, func(degrees float64) bool {
		return turns(1, 0, func(n int) float64 { return degrees * float64(n%2*2-1) })
	})
	changesPace := func(speed float64) func(float64) bool {
		return func(by float64) bool {
			targets, l := chase{ticks: 40, path: func(n int) vec { return vec{speed*float64(n) + by*float64(max(0, n-19))} }}.targets()
			return !regress(targets, l, world, 0).steady
		}
	}
	bothSides(t, "a change of pace from rest", 0.012, 0.013, changesPace(0))
	bothSides(t, "a change of pace in mid-walk", 0.15, 0.17, changesPace(0.2))
}

func TestSettleThresholds(t *testing.T) {
	// While all stands still, any delay and lead explain the targets, so only the estimate decides.
	settled := func(remote bool, delay, lead, misfit, ping float64) (leads, ok bool) {
		targets, l := chase{ticks: 40, remote: remote, path: stand}.targets()
		f, ok := settle(targets, l, estimate{formula: formula{delay: delay, lead: lead}, misfit: misfit}, model.Number(ping))
		return f.lead > 0, ok
	}
	leads := func(leads, _ bool) bool { return leads }
	fits := func(_, ok bool) bool { return ok }
	bothSides(t, "so uneven that the ping tells the lead", 0.0009, 0.0011, func(misfit float64) bool { return leads(settled(false, 0, 0, misfit, 2)) })
	bothSides(t, "a blurred lead", 0.59, 0.61, func(ping float64) bool { return leads(settled(false, 0, 0, 1, ping)) })
	stale := func(remote bool) func(float64) bool {
		return func(delay float64) bool {
			targets, l := chase{ticks: 40, remote: remote, path: stand}.targets()
			f, ok := settle(targets, l, estimate{formula: formula{delay: delay}, misfit: 1}, model.Number(0))
			return ok && f.stale
		}
	}
	bothSides(t, "an uneven delay far from the ping", 2.9, 3.1, stale(false))
	bothSides(t, "a delay behind another player", 1.4, 1.6, stale(true))
	bothSides(t, "a lead that some ping needs", 24.1, 23.9, func(lead float64) bool { return fits(settled(false, 0, lead, 0, 0)) })
}
