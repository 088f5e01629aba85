package cli

import (
	"encoding/xml"
	"fmt"
	"image/gif"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/gorilla/websocket"

	library "ticktap/replay/analysis"
)

// runWorkflow runs the commands of the manual's workflow, except the install, as GitHub does. The game sends
// one entity with a rotation, and hangs up. It returns the folder that is kept, and whether the job failed.
func runWorkflow(t *testing.T, rotation string) (kept string, failed bool) {
	t.Helper()
	game := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		// A write that fails leaves nothing to judge, which fails the test.
		_ = conn.WriteMessage(websocket.TextMessage, []byte(`{"ticktap":1,"tick_rate":1}`))
		_ = conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"tick":1,"entities":[{"id":1,"pos":[1,2,3],"rot":%s}]}`, rotation))
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
		_, _, _ = conn.ReadMessage()
	}))
	defer game.Close()

	var workflow struct {
		Jobs map[string]struct {
			Steps []struct{ Name, If, Run string }
		}
	}
	text, err := os.ReadFile("../../../docs/workflow.yml")
	if err == nil {
		err = yaml.Unmarshal(text, &workflow)
	}
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, step := range workflow.Jobs["bot"].Steps {
		runs := map[string]bool{"": !failed, "always()": true, "failure()": failed}[step.If]
		if !runs || step.Run == "" || step.Name == "Install" {
			continue
		}
		cmd := exec.CommandContext(t.Context(), "bash", "-e", "-c", step.Run)
		cmd.Dir, cmd.Env = dir, append(os.Environ(),
			"SERVER=true", "GAME=ws"+strings.TrimPrefix(game.URL, "http"), `BOT=ticktap ws "$TICKTAP_URL" --connect --duration 20s -o bot.ttap`)
		out, err := cmd.CombinedOutput()
		t.Logf("%s: %v\n%s", step.Name, err, out)
		failed = failed || err != nil
	}
	return filepath.Join(dir, "kept"), failed
}

func TestTheWorkflowKeepsTheClipAndFilmOfAFailure(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	for rotation, faults := range map[string]int{"[0,0,0,1]": 0, "[0,0,0,3]": 1} {
		kept, failed := runWorkflow(t, rotation)
		var junit struct {
			Failures []string `xml:"testsuite>testcase>failure"`
		}
		text, err := os.ReadFile(filepath.Join(kept, "junit.xml"))
		if err == nil {
			err = xml.Unmarshal(text, &junit)
		}
		if err != nil || len(junit.Failures) != faults || failed != (faults > 0) {
			t.Fatalf("%s: failed: %v, %v\n%s", rotation, failed, err, text)
		}
		if !failed {
			continue
		}
		clip, err := library.Run(t.Context(), filepath.Join(kept, "bug.ttap"), library.Options{})
		if err == nil {
			err = clip.Expect(`found("bad-rotation") > 0`)
		}
		film, _ := os.ReadFile(filepath.Join(kept, "bug.gif")) // if it is missing, it doesn't decode
		if _, filmErr := gif.DecodeAll(strings.NewReader(string(film))); err != nil || filmErr != nil {
			t.Errorf("the clip: %v; the film: %v", err, filmErr)
		}
	}
}
