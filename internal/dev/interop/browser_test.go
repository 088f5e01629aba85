//go:build interop

package interop_test

import (
	"os/exec"
	"reflect"
	"slices"
	"testing"

	"ticktap/internal/dev/interop"
)

// The page, its script, its polls and its WebSocket all come from the proxy.
func TestBrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	tap, address, file := tapPeer(t, interop.Peer(t, "socketio-server.js"))
	played := interop.Result[struct {
		ID  string
		Got []emitted
	}](interop.Peer(t, "browser.js", chromium, "http://"+address))
	tap.Interrupt()

	want := played.Got
	for i := range want {
		want[i].Namespace, want[i].Socket = "/game", played.ID
	}
	got := slices.DeleteFunc(recordedEvents(t, file), func(e emitted) bool { return e.Event != "state" })
	if len(want) != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("recorded %v, but the page got %v", got, want)
	}
}
