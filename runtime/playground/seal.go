package playground

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"net/http"

	"github.com/toolgen/toolgen/internal/reload"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// seal encrypts the Run as it is typed, for the page to keep while it is loaded again. The variables may
// hold a credential, and a browser writes even a tab's session storage to disk. The key is only ever in memory.
func (h *handler) seal(ctx context.Context, w http.ResponseWriter, req *request) error {
	text, _ := json.Marshal(req.Typed) // strings always encode
	return web.WriteValue(w, h.cipher(ctx).Seal(nil, nil, text, nil))
}

// unseal returns the Run that seal encrypted, unless that was with another key.
func (h *handler) unseal(ctx context.Context, sealed []byte) (run pageRun, ok bool) {
	text, err := h.cipher(ctx).Open(nil, nil, sealed, nil)
	ok = err == nil && json.Unmarshal(text, &run) == nil
	return run, ok
}

func (h *handler) cipher(ctx context.Context) cipher.AEAD {
	secret := h.secret
	if session := reload.SessionFrom(ctx); session != nil {
		secret = session.Secret
	}
	key := sha256.Sum256([]byte(secret))
	block, _ := aes.NewCipher(key[:])              // the key has a size that AES takes
	aead, _ := cipher.NewGCMWithRandomNonce(block) // and the block is AES's
	return aead
}
