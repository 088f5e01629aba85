package account

import (
	"os"
	"path/filepath"
	"testing"
)

func FuzzCacheIsKeptOrRefused(f *testing.F) {
	for _, seed := range []string{"", "null", `{"schema":2}`, `{"schema":1,"accounts":[]}`, `{"schema":1,"accounts":[null]}`,
		`{"schema":1,"accounts":[{"id":"0123456789abcdef0123456789abcdef","name":"Alex","access_token":"a","client_id":"c","refresh_token":"r"}]}`} {
		f.Add(seed)
	}
	c := cache{filepath.Join(f.TempDir(), "accounts.json")}
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(c.path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		before, refused := c.load()
		err := c.update(func(entries []entry) []entry { return entries })
		if refused != nil {
			if kept, _ := os.ReadFile(c.path); err == nil || string(kept) != text {
				t.Errorf("an unreadable cache became %q, %v", kept, err)
			}
		} else if after, again := c.load(); err != nil || again != nil || len(after) != len(before) {
			t.Errorf("%d accounts became %d: %v, %v", len(before), len(after), err, again)
		}
	})
}
