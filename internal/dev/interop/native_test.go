//go:build interop

package interop_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"ticktap/internal/dev/interop"
)

func TestTheManualsEmitter(t *testing.T) {
	page, err := os.ReadFile("../../../docs/engines.md")
	if err != nil {
		t.Fatal(err)
	}
	modules, err := filepath.Abs("peers/node_modules")
	if err != nil {
		t.Fatal(err)
	}
	script := regexp.MustCompile("(?s)```js\n(.*?)```").FindStringSubmatch(string(page))[1]
	emitter := interop.Start(t, "env", "NODE_PATH="+modules, "PORT=0", "node", "-e", script)
	url := emitter.Logged(`ws://127\.0\.0\.1:\d+`)[0]

	file := filepath.Join(t.TempDir(), "orbit.ttap")
	ticktap(t, "ws", url, "--connect", "--headless", "--duration", "2s", "-o", file).Wait()

	entities := interop.Result[struct{ Entities []entity }](ticktap(t, "state", file)).Entities
	if len(entities) != 1 || entities[0].Type != "ship" || entities[0].Wire == nil || math.Abs(entities[0].Wire.distance(position{})-5) > 1e-3 {
		t.Errorf("want a ship 5 from the origin, got %+v", entities)
	}
	connections := interop.Result[report](ticktap(t, "report", file, "--format", "json")).Connections
	if len(connections) != 1 || connections[0].Counters.Packets < 2 || connections[0].Counters.Undecoded > 0 {
		t.Errorf("the report is %+v", connections)
	}
}
