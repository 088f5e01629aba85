package framing

import (
	"bytes"
	"encoding/binary"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

// filler stands for each byte of a secret, so that masked packets still parse.
const filler = '*'

// The client's login packets that hold secrets have the same ids in every version.
const (
	loginPluginResponse = 2
	loginCookieResponse = 4
)

// A masker overwrites the secrets in a packet's body.
type masker func(body []byte)

// mask returns packet, or a copy without its secrets.
func (s *Stream) mask(dir record.Dir, packet []byte) []byte {
	id, body, ok := cutVarInt(packet)
	if !ok {
		return packet
	}
	overwrite := s.masker(dir, id, body)
	if overwrite == nil {
		return packet
	}
	s.masked = append(s.masked[:0], packet...)
	overwrite(s.masked[len(packet)-len(body):])
	return s.masked
}

// masker returns nil for a packet that holds no secret.
func (s *Stream) masker(dir record.Dir, id int, body []byte) masker {
	phase := s.tracker.Phase(dir)
	switch {
	case dir == record.ToServer && phase == protocol.Handshake && id == 0:
		return maskForwarding
	case dir == record.ToServer && phase == protocol.Login && id == loginPluginResponse:
		return maskPluginResponse
	case dir == record.ToServer && phase == protocol.Login && id == loginCookieResponse:
		return maskCookieResponse
	}
	var name string
	if version := s.tracker.Version(); version != nil {
		name = version.PacketName(phase, dir, int32(id))
	}
	if name == "" || s.gapped {
		if m := maskerByShape(dir, body); m != nil {
			return m
		}
	}
	if version := s.tracker.Version(); name == "tab_complete" && dir == record.ToServer && version.Layout.BareCompletions {
		return maskCommand
	}
	return maskerByName(dir, name)
}

func maskerByName(dir record.Dir, name string) masker {
	if dir == record.ToClient {
		if name == "store_cookie" {
			return maskStoredCookie
		}
		return nil
	}
	switch name {
	case "chat", "chat_command", "chat_command_signed", "chat_message":
		return maskCommand
	case "tab_complete", "update_command_block_minecart":
		return maskNumberedCommand
	case "chat_preview":
		return maskCommandAt(intSize)
	case "update_command_block":
		return maskCommandAt(positionSize)
	case "custom_payload":
		return maskCommandMessage
	case "cookie_response":
		return maskCookieResponse
	case "custom_click_action":
		return maskDialog
	}
	return nil
}

// maskerByShape guesses from the body alone, for packets whose ids tell us nothing.
func maskerByShape(dir record.Dir, body []byte) masker {
	text, rest, _ := cutBytes(body)
	if dir == record.ToClient {
		if isByteArray(rest) && isCookieKey(text) {
			return maskStoredCookie
		}
		return nil
	}
	if len(secretsByShape(body)) > 0 {
		return maskCommandsByShape
	}
	if !isCookieKey(text) {
		return nil
	}
	if len(rest) > 0 && rest[0] == 1 && isByteArray(rest[1:]) {
		return maskCookieResponse
	}
	if nbt, _, _ := cutBytes(rest); len(nbt) > 0 && nbt[0] == tagCompound {
		return maskDialog
	}
	return nil
}

func isByteArray(data []byte) bool {
	_, rest, ok := cutBytes(data)
	return ok && len(rest) == 0
}

// isCookieKey reports whether text is a namespaced identifier. The brand
// message has a cookie's shape, but is no secret and helps in a bug report.
func isCookieKey(text []byte) bool {
	for _, c := range text {
		notLetter := c < 'a' || c > 'z'
		notDigitOrSeparator := c < '-' || c > ':'
		if notLetter && notDigitOrSeparator && c != '_' {
			return false
		}
	}
	return bytes.IndexByte(text, ':') > 0 && string(text) != "minecraft:brand"
}

func fill(secret []byte) {
	for i := range secret {
		secret[i] = filler
	}
}

// maskForwarding hides what follows the host's name in a handshake: the
// player's address, profile and tokens. Forge's markers stay.
func maskForwarding(body []byte) {
	_, rest, _ := cutVarInt(body)
	host, _, _ := cutBytes(rest)
	_, appended, _ := bytes.Cut(host, []byte{0})
	for part := range bytes.SplitSeq(appended, []byte{0}) {
		if isForwarding(string(part)) {
			fill(part)
		}
	}
}

// maskPluginResponse hides what follows the message id and the flag.
func maskPluginResponse(body []byte) {
	if _, rest, _ := cutVarInt(body); len(rest) > 0 {
		fill(rest[1:])
	}
}

func maskStoredCookie(body []byte) {
	_, rest, _ := cutBytes(body)
	value, _, _ := cutBytes(rest)
	fill(value)
}

func maskCookieResponse(body []byte) {
	if _, rest, _ := cutBytes(body); len(rest) > 0 {
		value, _, _ := cutBytes(rest[1:])
		fill(value)
	}
}

// The NBT tags of a dialog's answer.
const (
	tagString   = 8
	tagCompound = 10
)

// maskDialog hides what was typed into a dialog, which is where login plugins
// may ask for a password. The answer is NBT, and this fills whatever has the
// form of a named string in it.
func maskDialog(body []byte) {
	_, rest, _ := cutBytes(body)
	for len(rest) > 0 {
		tag := rest[0]
		rest = rest[1:]
		if tag != tagString {
			continue
		}
		_, afterName := cutNBTString(rest)
		if value, after := cutNBTString(afterName); value != nil {
			fill(value)
			rest = after
		}
	}
}

func cutNBTString(data []byte) (text, rest []byte) {
	if len(data) < 2 {
		return nil, nil
	}
	end := 2 + int(binary.BigEndian.Uint16(data))
	if end > len(data) {
		return nil, nil
	}
	return data[2:end], data[end:]
}

// maskOpaque returns data without the secrets that can be found in bytes that
// aren't packets.
func (s *Stream) maskOpaque(dir record.Dir, data []byte) []byte {
	if dir == record.ToClient || s.tracker.Encrypted(dir) {
		return data
	}
	s.masked = append(s.masked[:0], data...)
	if phase := s.tracker.Phase(dir); phase == protocol.Handshake || phase == protocol.Login {
		// Forwarding data could be anywhere. The length and the id are enough to tell what this was.
		fill(s.masked[min(len(data), maxPrefix+1):])
	} else {
		maskLooseCommands(s.masked)
	}
	return s.masked
}
