package framing

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

const secret = "hunter2"

// expectMasked sends a packet and expects only the secret in it to change.
func expectMasked(t *testing.T, s *scene, dir record.Dir, id int32, body ...[]byte) {
	t.Helper()
	sent := append(appendVarInt(nil, int(id)), slices.Concat(body...)...)
	want := bytes.ReplaceAll(sent, []byte(secret), []byte("*******"))
	if got := s.send(dir, id, body...); !bytes.Equal(got, want) {
		t.Errorf("recorded %q, want %q", got, want)
	}
}

func TestMaskPlay(t *testing.T) {
	signature := bytes.Repeat([]byte{0xab}, 300)
	packets := []struct {
		dir  record.Dir
		name string
		body [][]byte
	}{
		{c2s, "chat_command", [][]byte{str("login " + secret)}},
		{c2s, "chat_command", [][]byte{str("AuthMe:Reg " + secret)}},
		{c2s, "chat_command_signed", [][]byte{str("2fa " + secret), signature}},
		{c2s, "chat_message", [][]byte{str(" /l " + secret), signature}},
		{c2s, "tab_complete", [][]byte{{0x81, 1}, str("/changepassword " + secret)}},
		{c2s, "cookie_response", [][]byte{str("auth:token"), {1}, str(secret)}},
		{s2c, "store_cookie", [][]byte{str("auth:token"), str(secret)}},
		{c2s, "custom_click_action", [][]byte{str("auth:submit"), str("\x0a\x08\x00\x02pw\x00\x07" + secret + "\x00")}},
		{c2s, "update_command_block", [][]byte{make([]byte, 8), str("/login " + secret), {0, 0}}},
		{c2s, "update_command_block_minecart", [][]byte{{9}, str("/login " + secret), {0}}},
		// These hold no secret, and stay as they are.
		{c2s, "chat_command", [][]byte{str("tp 1 2 3")}},
		{c2s, "chat_command", [][]byte{str("logins today")}},
		{c2s, "chat_message", [][]byte{str("how do I /login here")}},
		{c2s, "chat_command", [][]byte{str("tp\t1 2 3")}},
		{c2s, "position", [][]byte{[]byte("\x40l\x00"), make([]byte, 22)}}, // x is 224
		{c2s, "cookie_response", [][]byte{str("auth:token"), {0}}},
		{s2c, "custom_payload", [][]byte{str("minecraft:brand"), str("Paper")}},
	}
	for name, start := range map[string]func() *scene{
		"known":   func() *scene { return playing(knownVersion) },
		"unknown": func() *scene { return playing(unknownVersion) },
		"reconfigured": func() *scene {
			s := playing(knownVersion)
			s.send(s2c, packetID(protocol.Play, s2c, "start_configuration"))
			s.send(c2s, packetID(protocol.Play, c2s, "configuration_acknowledged"))
			expectMasked(t, s, s2c, packetID(protocol.Configuration, s2c, "store_cookie"), str("a:b"), str(secret))
			s.finishConfiguration()
			return s
		},
		"phase lost in a gap": func() *scene {
			s := playing(knownVersion)
			s.send(c2s, packetID(protocol.Play, c2s, "configuration_acknowledged"))
			s.Lose(c2s)
			return s
		},
		"no handshake": newScene,
	} {
		t.Run(name, func(t *testing.T) {
			for _, p := range packets {
				expectMasked(t, start(), p.dir, packetID(protocol.Play, p.dir, p.name), p.body...)
			}
		})
	}
}

func TestMaskHoweverACommandIsTyped(t *testing.T) {
	typed := []string{"\t/login ", "/\u00a0login ", "\ufeff/login ", "//LOGİN ", "/logın ", "/a:b:Login\t"}
	for _, blank := range "\t\n\v\f\r\u0085\u00a0\u2003\u2028\u3000\u200b" {
		typed = append(typed, "/login"+string(blank))
	}
	for _, start := range typed {
		line := str(start + secret)
		for _, number := range []int{knownVersion, unknownVersion} {
			for _, name := range []string{"chat_command", "chat_command_signed", "chat_message"} {
				expectMasked(t, playing(number), c2s, packetID(protocol.Play, c2s, name), line)
			}
			expectMasked(t, playing(number), c2s, packetID(protocol.Play, c2s, "tab_complete"), []byte{7}, line)
		}
		loose := []byte("\x01" + start + secret + "\t" + secret + "\x00kept")
		if maskLooseCommands(loose); string(loose) != "\x01"+start+"***************\x00kept" {
			t.Errorf("outside a packet, recorded %q", loose)
		}
	}
	expectMasked(t, playing(knownVersion), c2s, packetID(protocol.Play, c2s, "chat_command"), str("\x00login\x1f"+secret))
}

func TestMaskTheCommandPacketsOfOldVersions(t *testing.T) {
	for _, c := range []struct {
		number int
		name   string
		before []byte
	}{
		{759, "chat_preview", make([]byte, 4)},
		{760, "chat_preview", make([]byte, 4)},
		{47, "custom_payload", append(str("MC|AdvCdm"), make([]byte, 13)...)},
		{340, "custom_payload", append(str("MC|AdvCmd"), 1, 0, 0, 0, 9)},
		{340, "custom_payload", append(str("MC|AutoCmd"), make([]byte, 12)...)},
	} {
		version, _ := protocol.Lookup(c.number)
		id, _ := version.PacketID(protocol.Play, c2s, c.name)
		s := loggingIn(c.number)
		s.send(s2c, 2)
		expectMasked(t, s, c2s, id, c.before, str("/login "+secret))
	}
}

func TestEveryVersionNamesItsSecretPackets(t *testing.T) {
	for _, number := range protocol.Numbers() {
		version, _ := protocol.Lookup(number)
		names, line := []string{"chat_command", "chat_message", "tab_complete"}, str("/login "+secret)
		if version.Layout.ObjectSpawns {
			names = []string{"chat", "tab_complete"}
		}
		for _, name := range names {
			id, ok := version.PacketID(protocol.Play, c2s, name)
			if !ok {
				t.Fatalf("%d has no %s", number, name)
			}
			body := [][]byte{line}
			if name == "tab_complete" && number > 340 {
				body = [][]byte{{7}, line}
			}
			s := loggingIn(number)
			if s.send(s2c, 2); version.Layout.ConfigurationPhase {
				continue // its bodies are tested above
			}
			expectMasked(t, s, c2s, id, body...)
		}
	}
}

func TestMaskLogin(t *testing.T) {
	for _, number := range []int{knownVersion, unknownVersion} {
		s := loggingIn(number)
		expectMasked(t, s, c2s, 0, str("Alex"), make([]byte, 16))
		expectMasked(t, s, c2s, 2, []byte{0x81, 1, 1}, []byte(secret))
		expectMasked(t, s, c2s, 4, str("auth:token"), []byte{1}, str(secret))
	}
}

func TestMaskForwarding(t *testing.T) {
	for _, host := range []string{"mc.test", "mc.test\x00FML3\x00", "mc.test\x00FORGE", "mc.test\x00" + secret + "\x00" + secret + "\x00FML\x00"} {
		expectMasked(t, newScene(), c2s, 0, appendVarInt(nil, knownVersion), str(host), []byte{0x63, 0xdd, 2})
	}
}

func TestMaskFramesThatAreCutShort(t *testing.T) {
	for s, wire := range map[*scene]string{
		playing(knownVersion):   "\x7f\x00\x06\x20login " + secret,
		loggingIn(knownVersion): "\x7f\x02\x01\x01" + secret,
	} {
		s.write(c2s, []byte(wire))
		if err := s.Flush(0); err != nil {
			t.Fatal(err)
		}
		if got := string(s.records[0].Data); got != strings.ReplaceAll(wire, secret, "*******") {
			t.Errorf("recorded %q", got)
		}
	}
}
