package account

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"ticktap/internal/helper/hint"
)

// Login signs in by Microsoft's device-code flow and caches the account. An
// empty clientID stands for that of the last sign-in. It calls show once, and
// then waits for the user.
func Login(ctx context.Context, clientID string, show func(Prompt)) (Profile, error) {
	s, err := newServices()
	if err != nil {
		return Profile{}, err
	}
	return s.login(ctx, clientID, show)
}

func (s *services) login(ctx context.Context, clientID string, show func(Prompt)) (Profile, error) {
	// Trouble with the cache is told before the user has gone to any.
	c, entries, err := openCache()
	if err != nil {
		return Profile{}, err
	}
	if clientID == "" && len(entries) > 0 {
		clientID = entries[len(entries)-1].ClientID
	}
	if clientID == "" {
		return Profile{}, hint.With(errors.New("signing in needs the client id of your own Azure app"),
			"give --client-id ID (see 'ticktap login --help'), or put an existing access token in "+tokenVariable)
	}
	id, err := uuid.Parse(clientID)
	if err != nil {
		return Profile{}, hint.With(errors.New("the client id is not a UUID"), "copy the Azure app's 'Application (client) ID', not a secret")
	}
	e := entry{ClientID: id.String()}
	code, prompt, err := s.deviceCode(ctx, e.ClientID)
	if err != nil {
		return Profile{}, err
	}
	show(prompt)
	tokens, err := s.awaitConsent(ctx, e.ClientID, code)
	if err != nil {
		return Profile{}, err
	}
	e.RefreshToken = tokens.RefreshToken
	if e.game, err = s.game(ctx, tokens.AccessToken); err != nil {
		return Profile{}, err
	}
	return e.Profile, c.update(func(entries []entry) []entry {
		return append(slices.DeleteFunc(entries, func(old entry) bool { return old.ID == e.ID }), e)
	})
}

// List returns the cached accounts, in the order of their last sign-in.
func List() ([]Profile, error) {
	_, entries, err := openCache()
	var profiles []Profile
	for _, e := range entries {
		profiles = append(profiles, e.Profile)
	}
	return profiles, err
}

// Logout deletes the named account's tokens. An empty name stands for the only account.
func Logout(name string) (Profile, error) {
	c, entries, err := openCache()
	if err != nil {
		return Profile{}, err
	}
	i := slices.IndexFunc(entries, func(e entry) bool { return name == "" || e.is(name) })
	switch {
	case len(entries) == 0:
		return Profile{}, hint.With(errNotSignedIn, "there is nothing to sign out of")
	case name == "" && len(entries) > 1:
		return Profile{}, hint.With(errors.New("several accounts are signed in"), "name one: "+names(entries))
	case i < 0:
		return Profile{}, hint.With(fmt.Errorf("%w as %s", errNotSignedIn, name), "name "+names(entries))
	}
	gone := entries[i].Profile
	return gone, c.update(func(entries []entry) []entry {
		return slices.DeleteFunc(entries, func(e entry) bool { return e.ID == gone.ID })
	})
}

func openCache() (cache, []entry, error) {
	c, err := findCache()
	if err != nil {
		return c, nil, err
	}
	entries, err := c.load()
	return c, entries, err
}
