package mcproxy

import (
	"crypto/rand"
	"crypto/rsa"
)

// encryptTo encrypts a field of the login's key exchange.
func encryptTo(key *rsa.PublicKey, message []byte) ([]byte, error) {
	return rsa.EncryptPKCS1v15(rand.Reader, key, message) //nolint:staticcheck // Minecraft's login fixes the padding as PKCS #1 v1.5: no server can read OAEP
}
