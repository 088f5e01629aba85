package model

// Display is a display entity's transform as the client blends it.
type Display struct{}
