package mcproxy

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"errors"
	"fmt"
	"math/big"
	"net"
	"slices"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/hint"
)

// keyBits is the size of a vanilla server's key, which every client accepts.
const keyBits = 1024

// Account proves to the session service that a player is joining a server.
type Account interface {
	// Join fails with an error and a hint that are fit for the player to read.
	Join(ctx context.Context, player, serverHash string) error
}

// withheld returns why the clients of listener can't use the account, if they can't.
func (p *Proxy) withheld(listener net.Addr) error {
	if p.Account == nil {
		return hint.With(errors.New("the server is in online mode, and ticktap has no account to join with"),
			"run 'ticktap login' and attach with 'ticktap mc', or set online-mode=false on a test server")
	}
	if own, ok := listener.(*net.TCPAddr); !p.ShareAccount && (!ok || !own.IP.IsLoopback()) {
		return hint.With(fmt.Errorf("the server is in online mode, and whoever reaches %s would play as the signed-in account", listener),
			"use --listen 127.0.0.1:25566, or add --share-account if that is meant")
	}
	return nil
}

// exchange is a server's request for encryption that is yet to be answered.
type exchange struct {
	request    framing.EncryptionRequest
	serverKey  *rsa.PublicKey
	ownKey     *rsa.PrivateKey
	compressed bool
	// answered is closed once the client's side is encrypted, or never will be.
	answered chan struct{}
}

// Encrypt puts the server's request to the client, with the proxy's key in it.
// The client goes first: before 1.20.5 it joins at the session service itself,
// which would undo a join of ours. Neither request nor response is recorded.
func (s *session) Encrypt(request framing.EncryptionRequest) error {
	if s.asked {
		return s.kick(badExchange("the server asked for encryption twice"))
	}
	s.asked = true
	if request.Authenticate && s.proxy.noAccount != nil {
		return s.kick(s.proxy.noAccount)
	}
	parsed, _ := x509.ParsePKIXPublicKey(request.PublicKey) // nil is no RSA key either
	serverKey, ok := parsed.(*rsa.PublicKey)
	if !ok {
		return s.kick(badExchange("the server's key is not an RSA key"))
	}
	ownKey, err := s.proxy.key()
	if err != nil {
		return s.kick(fmt.Errorf("can't make a key: %w", err))
	}
	ours := request
	ours.Authenticate = false
	if ours.PublicKey, err = x509.MarshalPKIXPublicKey(&ownKey.PublicKey); err != nil {
		return s.kick(fmt.Errorf("can't make a key: %w", err))
	}
	e := &exchange{request, serverKey, ownKey, s.sieve.Compressed(), make(chan struct{})}
	s.exchange.Store(e)
	return s.send(framing.Frame(ours.Packet(), e.compressed))
}

// seal is our response to the server. It travels with the client's bytes, so
// that it can't overtake any on the simulated link.
type seal struct {
	// at is the offset in those bytes where the client's own response stood.
	at       int
	response []byte
	secret   [secretSize]byte
}

// apply sends data with the response in its place. If the server is gone, the
// direction that reads it finds out and tells the client.
func (s *seal) apply(server *peer, data []byte) {
	if server.encrypt(s.secret, slices.Concat(data[:s.at], s.response)) == nil && s.at < len(data) {
		_, _ = server.Write(data[s.at:])
	}
}

// awaitResponse looks for the response among the client's pending bytes, and
// adds those that are for the server to forward, in plain.
func (s *session) awaitResponse(ctx context.Context, e *exchange, forward []byte) (chunk, error) {
	for {
		frame, packet, rest, err := framing.CutFrame(s.pending, e.compressed)
		if errors.Is(err, framing.ErrShort) {
			return chunk{data: forward}, nil
		} else if err != nil {
			return chunk{}, badExchange("the client sent no response to the request for encryption")
		}
		s.pending = rest
		response, ok := framing.ParseEncryptionResponse(s.hello.Protocol, packet)
		if !ok {
			forward = append(forward, frame...) // such as a plugin response that was under way
			continue
		}
		err = s.encryptClient(e, response)
		s.pending, s.responded = nil, true
		close(e.answered)
		if err != nil {
			return chunk{}, err
		}
		ours, err := s.respond(ctx, e, response)
		if err != nil {
			return chunk{}, err
		}
		ours.at = len(forward)
		s.client.decrypt(rest)
		return chunk{data: append(forward, rest...), seal: ours}, nil
	}
}

func (s *session) encryptClient(e *exchange, response framing.EncryptionResponse) error {
	// With bad padding the secret stays random, so that a client learns nothing of our key.
	secret := newSecret()
	if sent, err := e.ownKey.Decrypt(nil, response.Secret, nil); err == nil && len(sent) == len(secret) {
		copy(secret[:], sent)
	}
	if err := s.client.encrypt(secret, nil); err != nil || response.Signed {
		return err // the server checks a signature
	}
	token, err := e.ownKey.Decrypt(nil, response.VerifyToken, nil)
	if err != nil || !bytes.Equal(token, e.request.VerifyToken) {
		return badExchange("the client returned the wrong verify token")
	}
	return nil
}

// respond turns the client's response into ours, and joins if the server wants that.
func (s *session) respond(ctx context.Context, e *exchange, response framing.EncryptionResponse) (*seal, error) {
	secret := newSecret()
	var secretErr, tokenErr error
	response.Secret, secretErr = encryptTo(e.serverKey, secret[:])
	response.VerifyToken, tokenErr = encryptTo(e.serverKey, e.request.VerifyToken)
	if secretErr != nil || tokenErr != nil {
		return nil, badExchange("the server's key is too short")
	}
	if e.request.Authenticate {
		hash := serverHash(slices.Concat(e.request.ServerID, secret[:], e.request.PublicKey))
		if err := s.proxy.Account.Join(ctx, s.playerName(), hash); err != nil {
			return nil, err
		}
	}
	return &seal{response: framing.Frame(response.Packet(), e.compressed), secret: secret}, nil
}

func newSecret() (secret [secretSize]byte) {
	rand.Read(secret[:])
	return secret
}

func badExchange(what string) error {
	return hint.With(errors.New(what), "check that the game can join the server without ticktap")
}

// serverHash is SHA-1 as Java prints a signed number in hexadecimal.
func serverHash(data []byte) string {
	sum := sha1.Sum(data)
	n := new(big.Int).SetBytes(sum[:])
	if sum[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), 8*sha1.Size))
	}
	return n.Text(16)
}
