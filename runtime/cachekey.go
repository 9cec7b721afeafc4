package runtime

import (
	"encoding/binary"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// isCachedFor reports whether the cache may answer this caller's calls of the tool.
func (e *toolEntry) isCachedFor(caller *Caller) bool {
	switch {
	case e.Idempotent == NotIdempotent:
		return false
	case e.RevealsCredentials:
		return caller.run != nil && e.registry.store == nil
	}
	return e.Idempotent == IdempotentShared || caller.run != nil || !e.seesCaller()
}

func (e *toolEntry) seesCaller() bool { return e.seesRun() || len(e.binding.Injected) > 0 }

func (e *toolEntry) seesRun() bool { return e.binding.TakesContext || e.binding.TakesRun }

// cacheScope returns the Run within which the call's result is shared, or nil if it is shared by all callers.
func (c *call) cacheScope() *Run {
	if c.entry.Idempotent == IdempotentShared && !c.entry.RevealsCredentials {
		return nil
	}
	return c.caller.run
}

// A cacheKey names all that a result may depend on.
type cacheKey struct {
	// text is the arguments, then the Run's name and epoch if the result is
	// scoped to one, and last the tool's epoch.
	text string
	// arguments is the length of the first part: the normalized arguments, or a digest of them and the callerInputs.
	arguments int
	// local is set if no other process can make the same arguments and name.
	local bool
}

const (
	maxKeyArguments = 256 // bytes; a key has the digest of longer ones
	epochBytes      = 8
)

// cacheKey returns the key of the call's result within scope. There is none if
// the result may depend on a value that cannot be compared. The key is written
// into the spare capacity of c.normalized, so it must be cloned to be kept.
func (c *call) cacheKey(scope *Run) (key cacheKey, ok bool) {
	text := c.normalized
	var inputs callerInputs
	c.callerInputs(scope, &inputs)
	if !inputs.isEmpty() || len(text) > maxKeyArguments {
		sum, local, ok := fingerprintOf(text, &inputs)
		if !ok {
			return cacheKey{}, false
		}
		text = append(text[len(text):], '#') // which no JSON starts with
		text = append(text, sum[:]...)
		key.local = local
	}
	key.arguments = len(text)
	if scope != nil {
		text = appendRunName(text, scope)
		name := jsontext.View(text[key.arguments:])
		text = binary.LittleEndian.AppendUint64(text, c.entry.registry.cache().runs.epoch(name))
		key.local = key.local || scope.ID == ""
	}
	text = binary.LittleEndian.AppendUint64(text, c.entry.epoch.Load())
	key.text = jsontext.View(text)
	return key, true
}

// callerInputs are the parts of a [Caller] that a result may depend on, besides the Run's user and ID.
type callerInputs struct {
	credentials  Credentials
	vars         map[string]any
	provided     *providedValue
	injected     []any
	defaultsHash string // of the defaults that hooks gave this caller, where the arguments do not show them
}

func (in *callerInputs) isEmpty() bool {
	return len(in.credentials) == 0 && len(in.vars) == 0 && in.provided == nil && in.injected == nil && in.defaultsHash == ""
}

// callerInputs fills in what the function can see of its caller. Credentials
// count even where it cannot see them, since they are taken out of its result.
func (c *call) callerInputs(scope *Run, in *callerInputs) {
	in.injected, in.defaultsHash = c.injected, c.tool.defaultsHash
	if c.entry.binding.TakesContext {
		in.provided = c.caller.provided
	}
	if scope != nil {
		in.credentials = scope.Credentials
		if c.entry.seesRun() {
			in.vars = scope.Vars
		}
	}
}
