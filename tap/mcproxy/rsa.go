package mcproxy

import (
	"crypto/rand"
	"crypto/rsa"
	"math/big"
)

// encryptTo is RSA with PKCS #1 v1.5 padding (RFC 8017, 7.2.1). The game knows
// no other, and the standard library has deprecated its own.
func encryptTo(key *rsa.PublicKey, message []byte) ([]byte, error) {
	const leastPadding = 8
	block := make([]byte, key.Size())
	padding := len(block) - len(message) - 3
	if padding < leastPadding {
		return nil, rsa.ErrMessageTooLong
	}
	block[1] = 2
	for i := 2; i < 2+padding; i++ {
		for block[i] == 0 {
			_, _ = rand.Read(block[i : i+1]) // it never fails
		}
	}
	copy(block[3+padding:], message)
	n := new(big.Int).SetBytes(block)
	return n.Exp(n, big.NewInt(int64(key.E)), key.N).FillBytes(block), nil
}
