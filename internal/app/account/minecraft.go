package account

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"ticktap/internal/helper/hint"
)

const (
	minecraftHost = "api.minecraftservices.com"
	// maxName is the longest name that the game's login packet carries.
	maxName = 16
)

// errRejected means that a newer game token might do.
var errRejected = errors.New("the access token has expired or is not valid")

func (s step) rejected() error {
	return hint.With(fmt.Errorf("%s: %w", s.name, errRejected), "run 'ticktap login' again")
}

// Profile is a player as servers know them.
type Profile struct {
	Name string `json:"name"`
	// ID is a UUID without dashes.
	ID string `json:"id"`
}

func (p Profile) valid() bool {
	return p.Name != "" && len(p.Name) <= maxName && uuid.Validate(p.ID) == nil
}

// is ignores case, as the game's services do.
func (p Profile) is(name string) bool { return strings.EqualFold(p.Name, name) }

// game is what it takes to join a server.
type game struct {
	Profile
	AccessToken string    `json:"access_token"`
	Expires     time.Time `json:"expires"`
}

// game trades a Microsoft access token for the game's.
func (s *services) game(ctx context.Context, access string) (game, error) {
	identity, err := s.xboxIdentity(ctx, access)
	if err != nil {
		return game{}, err
	}
	at := step{"getting the game's token", minecraftHost, "/authentication/login_with_xbox"}
	a, err := s.postJSON(ctx, at, struct {
		Identity string `json:"identityToken"`
	}{identity})
	var token struct {
		Access    string `json:"access_token"`
		ExpiresIn int32  `json:"expires_in"`
	}
	switch {
	case err != nil:
		return game{}, err
	case a.status == http.StatusForbidden && bytes.Contains(a.body, []byte("ACCOUNT_SUSPENDED")):
		return game{}, at.fail("this account is suspended", "sign in at minecraft.net to see why, or use another account")
	case a.status == http.StatusForbidden:
		return game{}, at.fail("Mojang has not approved this client id",
			"Mojang needs one failed login like this first; now apply at https://aka.ms/mce-reviewappid and allow a day after the approval, or put an existing access token in "+tokenVariable)
	case !a.into(&token), !tokenShaped(token.Access):
		return game{}, at.refused(a)
	}
	profile, err := s.profile(ctx, token.Access)
	return game{profile, token.Access, s.now().Add(time.Duration(token.ExpiresIn) * time.Second)}, err
}

func (s *services) profile(ctx context.Context, token string) (Profile, error) {
	at := step{"reading the Minecraft profile", minecraftHost, "/minecraft/profile"}
	a, err := s.send(ctx, at, http.MethodGet, http.Header{"Authorization": {"Bearer " + token}}, nil)
	var p Profile
	switch {
	case err != nil:
		return Profile{}, err
	case a.status == http.StatusUnauthorized:
		return Profile{}, at.rejected()
	case a.status == http.StatusNotFound:
		return Profile{}, at.fail("this account does not own Minecraft: Java Edition, or has no player name yet", "sign in with the account that owns it, or choose a name in the official launcher first")
	case !a.into(&p), !p.valid():
		return Profile{}, at.refused(a)
	}
	return p, nil
}

func (s *services) join(ctx context.Context, g game, serverHash string) error {
	at := step{"joining as " + g.Name, "sessionserver.mojang.com", "/session/minecraft/join"}
	a, err := s.postJSON(ctx, at, struct {
		Token   string `json:"accessToken"`
		Profile string `json:"selectedProfile"`
		Server  string `json:"serverId"`
	}{g.AccessToken, g.ID, serverHash})
	switch {
	case err != nil:
		return err
	case a.status == http.StatusNoContent, a.status == http.StatusOK && len(a.body) == 0:
		return nil
	case a.code == "InsufficientPrivilegesException":
		return at.fail("multiplayer is turned off for this account", "allow it in the account's Xbox privacy settings")
	case a.code == "UserBannedException":
		return at.fail("this account is banned from multiplayer", "use another account, or an offline-mode server")
	case a.status == http.StatusUnauthorized, a.status == http.StatusForbidden:
		return at.rejected()
	}
	return at.refused(a)
}
