package runtime

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A token is base64 of a header and the batch's JSON under AES-256-GCM, which also authenticates the header.
// The header is the version, four bytes that identify the key, and the expiry in Unix milliseconds.
const (
	sealVersion = 1
	keyIDSize   = 4
	headerSize  = 1 + keyIDSize + 8
	minKeySize  = 32
)

// Seal returns the batch as a token that can pass through an untrusted party, such as a browser or a
// chat button. It is encrypted, authenticated and URL-safe, and [Unseal] takes it for lifetime.
// The key is at least 32 random bytes.
//
// The cipher is AES-256-GCM. A seal does not say who may decide, so check that before you call [Toolset.Resume].
func (b *Batch) Seal(key []byte, lifetime time.Duration) (string, error) {
	if lifetime <= 0 {
		return "", errors.New("a sealed batch needs a lifetime")
	}
	aead, keyID, err := sealer(key)
	if err != nil {
		return "", err
	}
	content, err := b.MarshalJSON()
	if err != nil {
		return "", err
	}
	header := binary.BigEndian.AppendUint64(append([]byte{sealVersion}, keyID...), uint64(time.Now().Add(lifetime).UnixMilli()))
	return base64.RawURLEncoding.EncodeToString(aead.Seal(slices.Clone(header), nil, content, header)), nil
}

// Unseal returns the batch in a token that [Batch.Seal] made with the same key. To rotate keys, try the old key
// when the new one gives [ErrBatchForeign].
func Unseal(key []byte, token string) (*Batch, error) {
	aead, keyID, err := sealer(key)
	if err != nil {
		return nil, err
	}
	data, err := base64.RawURLEncoding.Strict().DecodeString(strings.TrimSpace(token))
	if err != nil || len(data) < headerSize || data[0] != sealVersion {
		return nil, fmt.Errorf("%w: it is not a sealed batch that this release knows", ErrBatchDamaged)
	}
	header := data[:headerSize]
	if !bytes.HasPrefix(header[1:], keyID) {
		return nil, fmt.Errorf("%w: it was sealed with another key", ErrBatchForeign)
	}
	content, err := aead.Open(nil, nil, data[headerSize:], header)
	if err != nil {
		return nil, fmt.Errorf("%w: it has changed since it was sealed", ErrBatchDamaged)
	}
	if expires := time.UnixMilli(int64(binary.BigEndian.Uint64(header[1+keyIDSize:]))); hasPassed(expires) {
		return nil, fmt.Errorf("%w: its seal ran out at %s", ErrBatchExpired, expires.UTC().Format(time.RFC3339))
	}
	b := new(Batch)
	if err := b.UnmarshalJSON(content); err != nil {
		return nil, err
	}
	return b, nil
}

func sealer(key []byte) (aead cipher.AEAD, keyID []byte, err error) {
	if len(key) < minKeySize {
		return nil, nil, fmt.Errorf("the key has %d bytes; want at least %d random ones", len(key), minKeySize)
	}
	derived, err := hkdf.Key(sha256.New, key, nil, "toolgen sealed batch", 32+keyIDSize)
	if err != nil {
		return nil, nil, err
	}
	block, err := aes.NewCipher(derived[:32])
	if err != nil {
		return nil, nil, err
	}
	aead, err = cipher.NewGCMWithRandomNonce(block)
	return aead, derived[32:], err
}
