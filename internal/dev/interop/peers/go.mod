// This folder holds JavaScript. Being a module of its own keeps any Go files
// that npm packages ship out of the project's ./... pattern.
module ticktap/internal/dev/interop/peers

go 1.26.0
