package runtime

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"sync"
	"time"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A Store keeps the results of idempotent tools where several processes can
// share them. It must be safe for concurrent use.
type Store interface {
	// Do returns the result stored at key, with cached set. If there is none it
	// calls run, as nearly once among all processes as it can, and stores the
	// result for ttl: but never after an error, and never if the key's tool or
	// Run was forgotten meanwhile. When the store itself fails, Do calls run and
	// returns what that returns. A result is UTF-8 text, to be kept byte for byte.
	Do(ctx context.Context, key Key, ttl time.Duration, run func(context.Context) ([]byte, error)) (result []byte, cached bool, err error)
	// ForgetTool drops the results of all keys with this Tool and Instance.
	ForgetTool(ctx context.Context, tool, instance string) error
	// ForgetRun drops the results of all keys with this Run.
	ForgetRun(ctx context.Context, run string) error
}

// A Key names a result. It holds no argument, user name or credential.
type Key struct {
	Tool     string
	Instance string // see [Tool.Instance]
	Version  string // a digest of the tool's description and schemas
	Run      string // a digest of the user and the Run's ID; "" for all callers
	// Arguments is a digest of the arguments, after repair and defaults, and of
	// what else the function can see of its caller.
	Arguments string
}

// storeFormat goes into each key's Version. It changes with what a stored result
// is, so that none is read that another release wrote.
const storeFormat = "redacted JSON after the offsets of its marks, or blocks"

// processID tells this process's epochs from another's.
var processID = sync.OnceValue(rand.Text)

// storeKey names a result in a store. One with a local key goes there too, so that a Forget in another process reaches it.
func (e *toolEntry) storeKey(key cacheKey, scope *Run) Key {
	arguments := []string{key.text[:key.arguments]}
	if key.local {
		run := key.text[key.arguments : len(key.text)-epochBytes]
		arguments = append(arguments, processID(), run)
	}
	return Key{Tool: e.Name, Instance: e.Instance, Version: e.version(), Run: scope.Digest(), Arguments: digest(arguments...)}
}

// Digest returns the name that r has in a [Store], as [Key.Run]. It is made from User and ID, and is "" for nil.
func (r *Run) Digest() string {
	if r == nil {
		return ""
	}
	return digest(r.User, r.ID)
}

func digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write([]byte(strconv.Itoa(len(part)) + ":"))
		h.Write(jsontext.ReadOnly(part)) // a part may be a call's arguments, which are not worth a copy
	}
	return hex.EncodeToString(h.Sum(nil))
}
