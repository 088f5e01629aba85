package account

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/textfile"
)

const (
	tokenVariable = "TICKTAP_ACCESS_TOKEN"
	// maxToken stops the reading of a wrong file. Real tokens are under 2 KB.
	maxToken = 16 << 10
)

// givenToken is a game token that the user got elsewhere. It is never cached or renewed.
type givenToken struct{ value, source string }

// readToken prefers the file to the environment. With neither, the value is empty.
func readToken(path string) (givenToken, error) {
	t := givenToken{strings.TrimSpace(os.Getenv(tokenVariable)), tokenVariable}
	if path != "" {
		text, err := readStart(path)
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = e.Err // the path may be the token itself, given by mistake
		}
		if err != nil {
			return givenToken{}, hint.With(fmt.Errorf("reading the token file: %w", err), "give the path of a file that holds the access token")
		}
		t = givenToken{strings.TrimSpace(string(textfile.Clean(text))), "the token file"}
	} else if t.value == "" {
		return t, nil
	}
	if !tokenShaped(t.value) {
		return givenToken{}, hint.With(errors.New(t.source+" does not hold an access token"), "it must hold the game's access token and nothing else")
	}
	return t, nil
}

func readStart(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, 4*maxToken)) // room for UTF-16 and blank lines
}

func tokenShaped(s string) bool {
	return s != "" && len(s) <= maxToken && !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' })
}

// explain corrects the advice on a rejection, which signing in would not cure.
func (t givenToken) explain(err error) error {
	if errors.Is(err, errRejected) {
		return hint.With(err, "put a fresh token in "+t.source+" and restart ticktap, or do without it and run 'ticktap login'")
	}
	return err
}
