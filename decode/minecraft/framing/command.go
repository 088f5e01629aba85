package framing

import (
	"bytes"
	"strings"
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

// secretArguments returns the arguments in line if it is a command that takes
// a secret. The slash is optional: command packets leave it out, and so do
// players by mistake.
func secretArguments(line []byte) []byte {
	name, arguments, found := bytes.Cut(bytes.TrimLeft(line, "/ "), []byte{' '})
	if !found {
		return nil
	}
	name = name[bytes.LastIndexByte(name, ':')+1:]
	for _, command := range &secretCommands {
		if len(name) == len(command) && strings.EqualFold(string(name), command) {
			return arguments
		}
	}
	return nil
}

// maskCommand masks a packet that starts with a command or a line of chat.
func maskCommand(body []byte) {
	line, _, _ := cutBytes(body)
	fill(secretArguments(line))
}

// maskCompletion masks a request for suggestions, which the client sends while
// the player is still typing.
func maskCompletion(body []byte) { fill(secretArguments(completionText(body))) }

func completionText(body []byte) []byte {
	_, rest, _ := cutVarInt(body)
	line, _, _ := cutBytes(rest)
	return line
}

// maskLooseCommands masks commands wherever they start in data. With no length
// to go by, the arguments run to the next control character.
func maskLooseCommands(data []byte) {
	for i := 0; i < len(data); i++ {
		if data[i] != ' ' || !endsInSecretCommand(data[:i]) {
			continue
		}
		for i++; i < len(data) && data[i] >= ' '; i++ {
			data[i] = filler
		}
	}
}

func endsInSecretCommand(data []byte) bool {
	for _, command := range &secretCommands {
		if start := len(data) - len(command); start >= 0 && strings.EqualFold(string(data[start:]), command) {
			return true
		}
	}
	return false
}
