// Package damage holds only a test of all the rules together. It makes healthy scenes
// at random, damages one entity's traffic, and demands a finding on that entity.
package damage
