package framing

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// secretCommands take a password or a one-time code in common login plugins.
var secretCommands = [...]string{
	"l", "log", "login", "logon", "signin", "auth", "authenticate",
	"reg", "register", "signup", "unreg", "unregister",
	"changepassword", "changepass", "changepw", "cp", "cpw", "setpassword", "resetpassword",
	"password", "passwd", "pass", "pw", "pin",
	"2fa", "totp", "otp", "mfa", "verify", "verification", "email", "recover", "link",
	"premium", "cracked", "authme", "nlogin", "openlogin", "librelogin", "limboauth", "loginsecurity",
}

// isBlank reports whether r is white space of any script, or takes no room.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// partsWords is wider than any server's rule: a command that the server refuses has the password in it too.
func partsWords(r rune) bool { return isBlank(r) || unicode.IsControl(r) }

// foldCase goes by way of the capital, so that the Turkish ı and İ both count as i.
func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// secretArguments returns the arguments in line if it is a command that takes
// a secret. The slash is optional: command packets leave it out, and so do
// players by mistake.
func secretArguments(line []byte) []byte {
	line = bytes.TrimLeftFunc(line, func(r rune) bool { return r == '/' || partsWords(r) })
	end := bytes.IndexFunc(line, partsWords)
	if end < 0 {
		return nil
	}
	name := line[bytes.LastIndexByte(line[:end], ':')+1 : end]
	if !slices.Contains(secretCommands[:], strings.Map(foldCase, string(name))) {
		return nil
	}
	_, width := utf8.DecodeRune(line[end:])
	return line[end+width:]
}

// maskCommand masks a packet that starts with a command or a line of chat.
func maskCommand(body []byte) {
	line, _, _ := cutBytes(body)
	fill(secretArguments(line))
}

// maskNumberedCommand masks a command that follows a VarInt. A request for suggestions,
// which the client sends while the player is still typing, has that form.
func maskNumberedCommand(body []byte) { maskCommand(afterVarInt(body)) }

func afterVarInt(body []byte) []byte {
	_, rest, _ := cutVarInt(body)
	return rest
}

// The sizes of the fields that come before a command.
const (
	intSize      = 4
	positionSize = 8
)

func maskCommandAt(offset int) masker {
	return func(body []byte) { maskCommand(body[min(offset, len(body)):]) }
}

// secretsByShape returns the secret arguments in each place where a packet may have a command.
// It tries them all, because a number can pass for the length of a shorter line.
func secretsByShape(body []byte) (secrets [][]byte) {
	for _, place := range [...][]byte{body, afterVarInt(body), body[min(positionSize, len(body)):]} {
		// These bytes may be no string at all, so only a sound one counts.
		if line, _, whole := cutBytes(place); whole && utf8.Valid(line) {
			if secret := secretArguments(line); len(secret) > 0 {
				secrets = append(secrets, secret)
			}
		}
	}
	return secrets
}

func maskCommandsByShape(body []byte) {
	for _, secret := range secretsByShape(body) {
		fill(secret)
	}
}

// maskCommandMessage masks the plugin messages that set a command block up to 1.12.
// A block is named by three ints, and a minecart by one.
func maskCommandMessage(body []byte) {
	channel, data, _ := cutBytes(body)
	switch string(channel) {
	case "MC|AutoCmd":
		maskCommandAt(3 * intSize)(data)
	case "MC|AdvCdm", "MC|AdvCmd":
		if isBlock := bytes.HasPrefix(data, []byte{0}); isBlock {
			maskCommandAt(1 + 3*intSize)(data)
		} else {
			maskCommandAt(1 + intSize)(data)
		}
	}
}

// maskLooseCommands masks commands wherever they start in data. With no length
// to go by, the arguments run to the next control character that is no white space.
func maskLooseCommands(data []byte) {
	for i := 0; i < len(data); {
		r, width := utf8.DecodeRune(data[i:])
		secret := isBlank(r) && endsInSecretCommand(data[:i])
		for i += width; secret && i < len(data) && (data[i] >= ' ' || isBlank(rune(data[i]))); i++ {
			data[i] = filler
		}
	}
}

func endsInSecretCommand(data []byte) bool {
	return slices.ContainsFunc(secretCommands[:], func(command string) bool {
		rest := data
		for i := len(command) - 1; i >= 0; i-- {
			r, width := utf8.DecodeLastRune(rest)
			if foldCase(r) != rune(command[i]) {
				return false
			}
			rest = rest[:len(rest)-width]
		}
		return true
	})
}
