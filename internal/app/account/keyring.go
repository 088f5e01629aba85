package account

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"ticktap/internal/helper/hint"
)

// renewMargin keeps a token from expiring on its way, or by a clock that is a little off.
const renewMargin = 5 * time.Minute

// Options choose a keyring's credentials.
type Options struct {
	// Name pins one cached account: no other credentials are used.
	Name string
	// TokenFile holds a game access token, in place of TICKTAP_ACCESS_TOKEN.
	TokenFile string
}

// Keyring holds the credentials that players may join with. It reads the cache
// at each use, so signing in or out takes effect on a running proxy.
type Keyring struct {
	services *services
	cache    cache
	// noCache is why there is no folder for a cache, if so.
	noCache error
	pinned  string
	given   givenToken
	// owner is the given token's profile, once known.
	owner atomic.Pointer[Profile]
	// renewing lets one join renew for all, as the services limit sign-ins.
	renewing *semaphore.Weighted
}

// Open uses no network. Unless an account is pinned, trouble with the cache is
// left for Join to report, so that it can't keep anyone from an offline server.
func Open(o Options) (*Keyring, error) {
	s, err := newServices()
	if err != nil {
		return nil, err
	}
	k := &Keyring{services: s, pinned: o.Name, renewing: semaphore.NewWeighted(1)}
	k.cache, k.noCache = findCache()
	switch {
	case o.Name == "":
		k.given, err = readToken(o.TokenFile)
	case o.TokenFile != "":
		err = hint.With(errors.New("both an account and a token file are named"), "give only one of them")
	default:
		_, err = k.find(o.Name)
	}
	if err != nil {
		return nil, err
	}
	return k, nil
}

// Join tells the session server that player is joining the server with that
// hash. It is safe for concurrent use. Its errors and their hints are fit for
// the game's disconnect screen.
func (k *Keyring) Join(ctx context.Context, player, serverHash string) error {
	if k.given.value == "" {
		return k.joinCached(ctx, player, serverHash)
	}
	owner, err := k.givenOwner(ctx)
	if err == nil && owner.is(player) {
		return k.given.explain(k.services.join(ctx, game{Profile: owner, AccessToken: k.given.value}, serverHash))
	}
	switch _, missing := k.find(player); {
	case missing == nil:
		return k.joinCached(ctx, player, serverHash)
	case err != nil:
		return k.given.explain(err)
	case !errors.Is(missing, errNotSignedIn) && k.noCache == nil:
		return missing
	}
	return hint.With(fmt.Errorf("the access token in %s is %s's, not %s's", k.given.source, owner.Name, player),
		fmt.Sprintf("play as %s, or run 'ticktap login' and sign in as %s", owner.Name, player))
}

func (k *Keyring) givenOwner(ctx context.Context) (Profile, error) {
	if known := k.owner.Load(); known != nil {
		return *known, nil
	}
	owner, err := k.services.profile(ctx, k.given.value)
	if err == nil {
		k.owner.Store(&owner)
	}
	return owner, err
}

func (k *Keyring) joinCached(ctx context.Context, player, serverHash string) error {
	if k.pinned != "" && !strings.EqualFold(k.pinned, player) {
		return hint.With(fmt.Errorf("ticktap was started for the account %s, not %s", k.pinned, player),
			fmt.Sprintf("play as %s, or restart ticktap without naming an account", k.pinned))
	}
	e, err := k.find(player)
	if err != nil {
		return err
	}
	if k.fresh(e) {
		// A token can be revoked before its time.
		if err := k.services.join(ctx, e.game, serverHash); !errors.Is(err, errRejected) {
			return err
		}
	}
	if e, err = k.renew(ctx, e); err != nil {
		return err
	}
	return k.services.join(ctx, e.game, serverHash)
}

func (k *Keyring) fresh(e entry) bool { return e.Expires.After(k.services.now().Add(renewMargin)) }

func (k *Keyring) renew(ctx context.Context, stale entry) (entry, error) {
	if err := k.renewing.Acquire(ctx, 1); err != nil {
		return entry{}, hint.With(fmt.Errorf("renewing the Microsoft sign-in: %w", err), "try again")
	}
	defer k.renewing.Release(1)
	old, err := k.find(stale.Name)
	if err != nil || old.AccessToken != stale.AccessToken && k.fresh(old) {
		return old, err
	}
	tokens, err := k.services.refresh(ctx, old)
	if err != nil {
		return entry{}, err
	}
	// The new refresh token is kept even if a later step fails.
	renewed := old
	renewed.RefreshToken = tokens.RefreshToken
	g, err := k.services.game(ctx, tokens.AccessToken)
	if err == nil {
		renewed.game = g
	}
	if saveErr := k.cache.replace(old, renewed); err == nil {
		err = saveErr
	}
	return renewed, err
}

func (k *Keyring) load() ([]entry, error) {
	if k.noCache != nil {
		return nil, k.noCache
	}
	return k.cache.load()
}

func (k *Keyring) find(name string) (entry, error) {
	entries, err := k.load()
	if err != nil {
		return entry{}, err
	}
	// A name can pass to another account, so the latest sign-in counts.
	for _, e := range slices.Backward(entries) {
		if e.is(name) {
			return e, nil
		}
	}
	advice := "run 'ticktap login --client-id ID' in a terminal and sign in as " + name + ", or start ticktap with " + tokenVariable + " set"
	if len(entries) > 0 {
		advice = "run 'ticktap login' in a terminal and sign in as " + name + ", or play as " + names(entries)
	}
	return entry{}, hint.With(fmt.Errorf("%w as %s", errNotSignedIn, name), advice)
}

var errNotSignedIn = errors.New("ticktap is not signed in")

func names(entries []entry) string {
	var list []string
	for _, e := range entries {
		list = append(list, e.Name)
	}
	return strings.Join(list, " or ")
}
