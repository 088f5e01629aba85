package account

import (
	"context"
	"fmt"
)

const xboxUserHost = "user.auth.xboxlive.com"

type xboxRequest struct {
	Properties   xboxProperties
	RelyingParty string
	TokenType    string
}

type xboxProperties struct {
	AuthMethod string   `json:",omitempty"`
	SiteName   string   `json:",omitempty"`
	RpsTicket  string   `json:",omitempty"`
	SandboxID  string   `json:"SandboxId,omitempty"`
	UserTokens []string `json:",omitempty"`
}

type xboxToken struct {
	Token         string
	DisplayClaims struct{ XUI []struct{ UHS string } }
}

// xboxIdentity trades a Microsoft access token for the identity that the game's service takes.
func (s *services) xboxIdentity(ctx context.Context, access string) (string, error) {
	user, err := s.xbox(ctx, step{"signing in to Xbox", xboxUserHost, "/user/authenticate"},
		"http://auth.xboxlive.com", xboxProperties{AuthMethod: "RPS", SiteName: xboxUserHost, RpsTicket: "d=" + access})
	if err != nil {
		return "", err
	}
	xsts, err := s.xbox(ctx, step{"getting Xbox's authorisation (XSTS)", "xsts.auth.xboxlive.com", "/xsts/authorize"},
		"rp://api.minecraftservices.com/", xboxProperties{SandboxID: "RETAIL", UserTokens: []string{user.Token}})
	if err != nil {
		return "", err
	}
	return "XBL3.0 x=" + xsts.DisplayClaims.XUI[0].UHS + ";" + xsts.Token, nil
}

func (s *services) xbox(ctx context.Context, at step, party string, p xboxProperties) (token xboxToken, err error) {
	a, err := s.postJSON(ctx, at, xboxRequest{p, party, "JWT"})
	switch {
	case err != nil:
		return token, err
	case a.xErr == 2148916233:
		return token, at.fail("this Microsoft account has no Xbox profile", "sign in once at xbox.com to make one, then run 'ticktap login' again")
	case a.xErr == 2148916238:
		return token, at.fail("this is a child's account", "have an adult add it to a Microsoft family, then run 'ticktap login' again")
	case a.xErr != 0:
		return token, at.fail(fmt.Sprintf("Xbox refuses this account (XErr %d)", a.xErr), "sign in at xbox.com to see what it needs, then run 'ticktap login' again")
	case !a.into(&token), token.Token == "", len(token.DisplayClaims.XUI) == 0:
		return token, at.refused(a)
	}
	return token, nil
}
