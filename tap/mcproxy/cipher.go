package mcproxy

import (
	"crypto/aes"
	"crypto/cipher"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/Tnze/go-mc/net/CFB8"
)

// secretSize is that of an AES-128 key. The secret is the IV too.
const secretSize = aes.BlockSize

// peer is a socket that can turn to encryption while it is being read.
// Any goroutine may write to it, and one may read.
type peer struct {
	net.Conn
	decrypter atomic.Pointer[CFB8.CFB8]
	// in and out hold ciphertext, as CFB8 is faster between two buffers than in place.
	in, out []byte

	writing   sync.Mutex
	encrypter cipher.Stream
}

// encrypt sends last in plain, and encrypts all that follows in both directions.
func (p *peer) encrypt(secret [secretSize]byte, last []byte) error {
	block, err := aes.NewCipher(secret[:])
	if err != nil {
		return err
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	p.encrypter = CFB8.NewCFB8Encrypt(block, secret[:])
	p.decrypter.Store(CFB8.NewCFB8Decrypt(block, secret[:]))
	if len(last) > 0 {
		_, err = p.Conn.Write(last)
	}
	return err
}

func (p *peer) Read(data []byte) (int, error) {
	n, err := p.Conn.Read(data)
	p.decrypt(data[:n])
	return n, err
}

// decrypt works in place, and does nothing before encryption starts.
func (p *peer) decrypt(data []byte) {
	if stream := p.decrypter.Load(); stream != nil {
		p.in = append(p.in[:0], data...)
		stream.XORKeyStream(data, p.in)
	}
}

func (p *peer) Write(data []byte) (int, error) {
	p.writing.Lock()
	defer p.writing.Unlock()
	if p.encrypter == nil {
		return p.Conn.Write(data)
	}
	p.out = slices.Grow(p.out[:0], len(data))[:len(data)]
	p.encrypter.XORKeyStream(p.out, data)
	return p.Conn.Write(p.out)
}
