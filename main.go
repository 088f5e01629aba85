// Ticktap is a terminal debugger for networked movement.
package main

import (
	"os"

	"ticktap/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
