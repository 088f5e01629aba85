// Package interop tests ticktap against servers and clients that others wrote.
// The peers are Node scripts in the peers folder, pinned by its lock file:
//
//	(cd internal/dev/interop/peers && npm ci)
//	go test -tags interop ./internal/dev/interop
//
// With that tag the package also lends other tests the means to run a peer.
package interop
