package runtime

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A resultKey names all that a result may depend on.
type resultKey struct {
	tool, run uint64 // epochs; run is 0 for a result that is shared beyond one Run
	// args are the normalized arguments, or a digest of them and the caller's sight.
	args string
}

const (
	longestKeyArguments = 256
	packedEpochs        = 16 // the bytes that pack adds
)

// pack returns k as one string, which takes half as long to hash. args are
// k.args, in a buffer that it may extend and must not outlive.
func (k resultKey) pack(args []byte) string {
	args = binary.LittleEndian.AppendUint64(args, k.tool)
	return jsontext.View(binary.LittleEndian.AppendUint64(args, k.run))
}

// packedCopy is pack for a key that is to be kept.
func (k resultKey) packedCopy() string {
	return k.pack(append(make([]byte, 0, len(k.args)+packedEpochs), k.args...))
}

// clone returns k with arguments that are its own.
func (k resultKey) clone() resultKey {
	k.args = strings.Clone(k.args)
	return k
}

// sharing says whose results a call may be given: those of run, or with none,
// every caller's. cached is false where it may be given nobody's.
func (e *entry) sharing(caller *Caller) (run *Run, cached bool) {
	switch {
	case e.Idempotent == NotIdempotent:
		return nil, false
	case e.RevealsCredentials:
		return caller.run, caller.run != nil && e.owner.store == nil
	case e.Idempotent == IdempotentShared:
		return nil, true
	}
	return caller.run, caller.run != nil || !e.seesCaller()
}

func (e *entry) seesCaller() bool { return e.seesRun() || len(e.binding.Injected) > 0 }

func (e *entry) seesRun() bool { return e.binding.TakesContext || e.binding.TakesRun }

// take notes what e's function can see of a caller in run, which may be nil.
// Credentials count even where it cannot see them, since they are taken out of its result.
func (s *sight) take(e *entry, caller *Caller, run *Run, injected []any) {
	s.injected = injected
	if e.binding.TakesContext {
		s.provided = caller.provided
	}
	if run != nil {
		s.credentials = run.Credentials
		if e.seesRun() {
			s.vars = run.Vars
		}
	}
}

// key names the result for args, as they stand in keys, in run.
func (e *entry) key(run *Run, args []byte) resultKey {
	key := resultKey{tool: e.epoch.Load(), args: jsontext.View(args)}
	if run != nil {
		key.run = e.owner.cache().scopes.epoch(run)
	}
	return key
}

// digest returns what stands in a key for normal and s. It is valid until f is released.
func (f *fingerprint) digest(normal []byte, s *sight) []byte {
	f.string(jsontext.View(normal))
	f.sight(s)
	sum, start := sha256.Sum256(f.text), len(f.text)
	f.text = append(f.text, '#') // which no JSON starts with
	f.text = append(f.text, sum[:]...)
	f.text = append(f.text, make([]byte, packedEpochs)...)
	return f.text[start : len(f.text)-packedEpochs]
}

// ownKey returns the key that a call of a shared tool would have within its Run.
func (e *entry) ownKey(normal []byte, caller *Caller, injected []any) resultKey {
	f := newFingerprint()
	defer f.release()
	var seen sight
	seen.take(e, caller, caller.run, injected)
	args := f.digest(normal, &seen)
	if f.incomparable {
		return resultKey{run: epochs.Add(1)} // which equals no other
	}
	return e.key(caller.run, args).clone()
}
