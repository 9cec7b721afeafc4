package engine

import (
	"bytes"
	"context"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// A Decoder reads one call's arguments. Each read takes the value at the
// decoder's position, checks it by the rule in force there, and on a problem
// records it and moves on.
type Decoder struct {
	source
	rule *schema.Rule // of the value at pos
	top  *frame       // of the innermost open array or object
	opts Options
	mode

	frames          []frame
	depth           int // how many of frames are open
	framesWithInput int // how many of frames may refer to the input, and so must be cleared after the call
	unwrapDepth     int // how many strings that hold JSON the position is inside
	problems        []Problem
	quotedFrom      source // where to go on after a value of the ",string" option

	// halted is set once the input cannot or need not be read further. The end of a trial clears it.
	halted   bool
	haltedAt int
	// aborted is set once the value cannot be judged, as when ctx has ended. Nothing clears it.
	aborted bool
	ctx     context.Context

	tagKey  string           // the key of the union's tag that is being looked ahead for
	tags    map[tagPlace]int // the offsets, within their objects, of the tags that were passed on the way
	steps   int              // how many values were read while memoizing
	memo    memo
	digests map[visit]digest

	unverified string // the input, until isUTF8 is known
	isUTF8     bool

	impliedDigits int // how many digits the exponents so far stand for, less digitsPerByte for each byte of their numbers
	unusedBytes   int // of capacity, in the slices that were decoded

	arena           []byte // what is left of the memory that short strings share
	lastResultBytes int    // the size of the session's previous result, if that was short

	// Buffers that are reused from call to call.
	padded      jsontext.Window
	hashSet     hashSet
	itemHashes  []uint64 // of the arrays that are being checked for repeats
	compared    []byte   // a scalar in canonical form
	scratch     []byte   // the latest unescaped string
	isCanonical bool     // the input has that string as normalize would write it
	out         []byte   // normalized text
	spans       []span
}

// A source is a JSON text and a position in it. Reading moves to another text
// for a default, or for JSON that came inside a string.
type source struct {
	src string
	pos int
}

func (d *Decoder) start(ctx context.Context, data string, r *schema.Rule, o *Options) {
	d.ctx, d.opts = ctx, *o
	d.source = source{data, jsontext.SkipSpace(data, 0)}
	d.rule, d.mode, d.problems = r, mode{}, nil
	d.halted, d.aborted = false, false
	d.unverified, d.isUTF8 = data, true
	d.depth, d.unwrapDepth, d.unusedBytes, d.impliedDigits = 0, 0, 0, 0
	if o.Repair && (d.peek() != '{') && isBlank(data) {
		d.source = source{"{}", 0}
	}
}

// clearMemos drops what was remembered about places in the input.
func (d *Decoder) clearMemos() {
	if d.tags != nil || d.memo.recent != nil || d.digests != nil {
		d.tags, d.memo, d.digests = nil, memo{}, nil
	}
}

// isBlank reports whether data is one of the ways that models say "no arguments".
func isBlank(data string) bool {
	data = strings.Trim(data, " \t\r\n")
	return data == "" || data == "null" || data == `""`
}

// release drops all that refers to the call.
func (d *Decoder) release() {
	for i := range d.frames[:d.framesWithInput] {
		f := &d.frames[i]
		f.key, f.outer.src, f.resume.src, f.extras = "", "", "", nil
		clear(f.extraKeys)
	}
	d.framesWithInput = 0
	d.src, d.unverified, d.problems, d.ctx = "", "", nil, nil
	d.arena = nil
	d.clearMemos()
	if cap(d.scratch)+cap(d.out)+cap(d.spans)+cap(d.hashSet.slots)+cap(d.compared)+cap(d.itemHashes) > maxIdleBytes/32 {
		d.scratch, d.out, d.compared = reusable(d.scratch), reusable(d.out), reusable(d.compared)
		d.spans, d.itemHashes, d.hashSet.slots = reusable(d.spans), reusable(d.itemHashes), reusable(d.hashSet.slots)
	}
}

// end checks that nothing follows the value that was read.
func (d *Decoder) end() {
	if d.pos < len(d.src) {
		d.checkTrailingText() // apart, so that end is inlined
	}
}

func (d *Decoder) checkTrailingText() {
	d.pos = jsontext.SkipSpace(d.src, d.pos)
	if d.pos < len(d.src) {
		d.problem("text follows the end of the JSON value: " + schema.ShowText(d.src[d.pos:]))
	}
}

// moveTo goes on reading at s, unless the decoder has halted.
func (d *Decoder) moveTo(s source) {
	if !d.halted {
		d.source = s
	}
}

// peek returns the byte at the position, or 0 at the end.
func (d *Decoder) peek() byte {
	if uint(d.pos) < uint(len(d.src)) {
		return d.src[d.pos]
	}
	return 0
}

// lastWindow returns the window at i where the source has too few bytes left for one. Zeros follow them.
func (d *Decoder) lastWindow(i int) *jsontext.Window {
	d.padded = jsontext.Window{}
	copy(d.padded[:], d.src[i:])
	return &d.padded
}

// next skips white space and returns the byte after it.
func (d *Decoder) next() byte {
	d.pos = jsontext.SkipSpace(d.src, d.pos)
	return d.peek()
}

func (d *Decoder) at(literal string) bool { return strings.HasPrefix(d.src[d.pos:], literal) }

// inputIsUTF8 reports whether all of the input is UTF-8, and with it any string that is read from it or from a default.
// Checking each short string by itself costs 50% on a list of names in other scripts.
func (d *Decoder) inputIsUTF8() bool {
	if d.unverified != "" {
		d.isUTF8, d.unverified = jsontext.ValidUTF8(d.unverified), ""
	}
	return d.isUTF8
}

const (
	arenaBytes = 2048 // bounds what one short string can keep alive
	shortBytes = arenaBytes / 8
)

// copyString copies s out of the caller's buffer. Short strings share an allocation, the
// arena. Using strings.Clone for each instead costs 17% on the workload "large".
func (d *Decoder) copyString(s string) string {
	if len(s) > len(d.arena) {
		if len(s) > shortBytes {
			return strings.Clone(s)
		}
		d.newArena(len(s))
	}
	return d.take(copy(d.arena, s))
}

// take hands out the next n bytes of the arena.
func (d *Decoder) take(n int) string {
	s := jsontext.View(d.arena)[:n]
	d.arena = d.arena[n:]
	return s
}

// newArena makes room for n bytes, for the strings in the rest of the input, and for a short result.
func (d *Decoder) newArena(n int) {
	size := n + len(d.src) - d.pos + max(d.lastResultBytes, 8) // strings are copied eight bytes at a time
	d.arena = make([]byte, min(size, arenaBytes))
}

// copyResult copies a result out of the encoder's buffer. A short one goes in what
// is left of the arena, which saves a small call one of its two allocations.
func (d *Decoder) copyResult(result []byte) []byte {
	const short = 128
	n, free := len(result), d.arena
	d.lastResultBytes = 0
	if n <= short {
		d.lastResultBytes = n
	}
	if n > min(len(free), short) {
		return bytes.Clone(result)
	}
	copy(free, result)
	return free[:n:n]
}
