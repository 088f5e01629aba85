package account

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	at "ticktap/internal/app/account/accounttest"
)

func TestJoinPicksThePlayersAccount(t *testing.T) {
	w := newWorld(t)
	k := w.open(Options{})
	fails(t, k.Join(t.Context(), "Alex", "1"), "not signed in as Alex", "ticktap login --client-id", tokenVariable)
	w.signIn("Alex", "Steve")
	must(t, k.Join(t.Context(), "Steve", "-1f"))
	must(t, k.Join(t.Context(), "alex", "2e"))
	fails(t, k.Join(t.Context(), "Kai", "3"), "not signed in as Kai", "play as Alex or Steve")
	_, err := Logout("Alex")
	must(t, err)
	fails(t, k.Join(t.Context(), "Alex", "4"), "not signed in as Alex")
	equal(t, w.Joins(), "Steve -1f, Alex 2e")
	equal(t, w.Calls(at.Token), 2)
}

func TestAPinnedAccountIsTheOnlyOne(t *testing.T) {
	w := newWorld(t)
	w.signIn("Alex", "Steve")
	t.Setenv(tokenVariable, "SECRET.game.Steve.0")
	k := w.open(Options{Name: "alex"})
	fails(t, k.Join(t.Context(), "Steve", "1"), "account alex, not Steve")
	must(t, k.Join(t.Context(), "Alex", "2"))
	equal(t, w.Joins(), "Alex 2")
	_, err := Open(Options{Name: "Kai"})
	fails(t, err, "not signed in as Kai")
	_, err = Open(Options{Name: "Alex", TokenFile: "token"})
	fails(t, err, "only one")
}

func TestConcurrentJoinsRenewOnce(t *testing.T) {
	w := newWorld(t)
	w.signIn("Alex")
	for day := 1; day <= 2; day++ {
		w.now = w.now.Add(24*time.Hour - time.Minute)
		k := w.open(Options{})
		var joins sync.WaitGroup
		for range 8 {
			joins.Go(func() { equal(t, k.Join(t.Context(), "Alex", "1"), nil) })
		}
		joins.Wait()
		equal(t, w.Calls(at.Token), 1+day)
		equal(t, w.Calls(at.Join), 8*day)
	}
}

func TestRenewalFailures(t *testing.T) {
	w := newWorld(t)
	w.signIn("Alex")
	k := w.open(Options{})
	w.now = w.now.Add(48 * time.Hour)
	w.Plan(at.Token, oauthError("invalid_grant"))
	fails(t, k.Join(t.Context(), "Alex", "1"), "renewing the Microsoft sign-in: it has expired", "sign in as Alex")
	w.Plan(at.GameToken, at.Answer(429, ""))
	fails(t, k.Join(t.Context(), "Alex", "2"), "too many requests", "a few minutes")
	// The stand-in takes each refresh token once, so this needs the one from the failed attempt.
	must(t, k.Join(t.Context(), "Alex", "3"))
}

func TestRenewalDoesNotUndoALogout(t *testing.T) {
	w := newWorld(t)
	w.signIn("Alex")
	k := w.open(Options{})
	e, err := k.find("Alex")
	must(t, err)
	_, err = Logout("")
	must(t, err)
	must(t, k.cache.replace(e, e))
	nothingCached(t, k)
}

func nothingCached(t *testing.T, k *Keyring) {
	t.Helper()
	entries, err := k.load()
	must(t, err)
	equal(t, len(entries), 0)
}

func TestJoinRefusals(t *testing.T) {
	w := newWorld(t)
	w.signIn("Alex")
	k := w.open(Options{})
	revoked := at.Answer(403, `{"error":"ForbiddenOperationException","errorMessage":"SECRET"}`)
	w.Plan(at.Join, at.Answer(403, `{"error":"InsufficientPrivilegesException"}`), at.Answer(403, `{"error":"UserBannedException"}`), revoked, revoked, revoked)
	fails(t, k.Join(t.Context(), "Alex", "1"), "multiplayer is turned off")
	fails(t, k.Join(t.Context(), "Alex", "2"), "banned")
	equal(t, w.Calls(at.Token), 1)
	fails(t, k.Join(t.Context(), "Alex", "3"), "joining as Alex: the access token has expired")
	must(t, k.Join(t.Context(), "Alex", "4"))
	equal(t, w.Calls(at.Token), 3)
}

func TestGivenTokens(t *testing.T) {
	w := newWorld(t)
	t.Setenv(tokenVariable, "SECRET.game.Kai.0\n")
	k := w.open(Options{})
	w.Plan(at.Profile, at.Answer(401, ""))
	fails(t, k.Join(t.Context(), "Kai", "1"), "has expired", "fresh token in "+tokenVariable)
	must(t, k.Join(t.Context(), "Kai", "2"))
	fails(t, k.Join(t.Context(), "Alex", "3"), "is Kai's, not Alex's")
	equal(t, w.Calls(at.Profile), 2)
	_, err := os.Stat(k.cache.path)
	equal(t, os.IsNotExist(err), true)
	w.signIn("Alex")
	must(t, k.Join(t.Context(), "Alex", "4"))

	path := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(path, []byte("\ufeffSECRET.game.Zuri.0\r\n"), 0o600))
	must(t, w.open(Options{TokenFile: path}).Join(t.Context(), "Zuri", "5"))
	equal(t, w.Joins(), "Kai 2, Alex 4, Zuri 5")

	for _, text := range []string{"", "SECRET\nSECRET", `{"token":"SECRET"}`, strings.Repeat("SECRET", maxToken)} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		_, err = Open(Options{TokenFile: path})
		fails(t, err, "does not hold an access token")
	}
	_, err = Open(Options{TokenFile: "SECRET.game.Kai.0"})
	fails(t, err, "reading the token file")
}

func TestADamagedCacheIsNamedAndKept(t *testing.T) {
	w := newWorld(t)
	w.signIn("Alex")
	path := w.open(Options{}).cache.path
	good, err := os.ReadFile(path)
	must(t, err)
	for text, want := range map[string]string{
		"": "damaged", "{}": "damaged", string(good[:len(good)-9]): "damaged", `{"schema":2}`: "newer",
		`{"schema":1,"accounts":[{}]}`: "damaged", `{"schema":1,"accounts":[{"expires":"SECRET"}]}`: "damaged",
	} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		k := w.open(Options{})
		fails(t, k.Join(t.Context(), "Alex", "1"), path, want)
		fails(t, w.login(), path, want)
		fails(t, k.cache.replace(entry{}, entry{}), path, want)
		_, err = Logout("Alex")
		fails(t, err, path, want)
		kept, err := os.ReadFile(path)
		must(t, err)
		equal(t, string(kept), text)
	}
	equal(t, w.Calls(at.DeviceCode), 1)
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	c := cache{filepath.Join(t.TempDir(), "accounts.json")}
	var writers sync.WaitGroup
	for i := range 8 {
		e := entry{game{Profile: Profile{"Alex", fmt.Sprintf("%032d", i)}}, at.ClientID, "SECRET"}
		writers.Go(func() { equal(t, c.update(func(all []entry) []entry { return append(all, e) }), nil) })
	}
	writers.Wait()
	entries, err := c.load()
	must(t, err)
	equal(t, len(entries), 8)
	files, err := os.ReadDir(filepath.Dir(c.path))
	must(t, err)
	equal(t, len(files), 2) // the cache and its lock
}
