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

	frames      []frame
	depth       int  // how many of frames are open
	soiled      int  // how many may refer to the input
	unwraps     int  // how many JSON strings the position is inside
	forCacheKey bool // they are being normalized for a generated tool's cache key
	halted      bool // the input cannot or need not be read on
	haltedAt    int
	problems    []Problem
	quotedFrom  source // where to go on after a value of the ",string" option

	seeking string           // the key of the tag that is being looked ahead for
	tags    map[tagPlace]int // how far into their objects the tags passed meanwhile lie

	ctx      context.Context
	stopped  bool // the reading was given up, with no verdict
	steps    int  // how many values were read while verdicts were kept
	verdicts verdicts
	digests  map[visit]digest
	spelt    int // how many digits the exponents so far stand for, beyond their share

	arena      []byte // strings that are handed out
	arenaUsed  int
	spare      int // bytes that slices hold and do not use
	resultRoom int // what the last result took, and the next may
	prints     printSet
	items      []uint64 // the fingerprints of the items of the arrays being compared
	compared   []byte
	scratch    []byte // the latest unescaped string
	out        []byte
	spans      []span
}

// A source is a JSON text and a position in it. Reading moves to another text
// for a default, or for JSON that came inside a string.
type source struct {
	src string
	pos int
}

func (d *Decoder) start(data string, r *schema.Rule, o *Options) {
	d.opts = *o
	d.src, d.pos, d.rule = data, jsontext.SkipSpace(data, 0), r
	d.depth, d.unwraps, d.halted, d.mode, d.problems = 0, 0, false, mode{}, nil
	d.spare, d.spelt, d.stopped = 0, 0, false
	if o.Repair && (d.peek() != '{') && isBlank(data) {
		d.source = source{"{}", 0}
	}
}

// forget drops what was noted about places in the input.
func (d *Decoder) forget() {
	if d.tags != nil || d.verdicts.recent != nil || d.digests != nil {
		d.tags, d.verdicts, d.digests = nil, verdicts{}, nil
	}
}

// isBlank reports whether data is one of the ways that models say "no arguments".
func isBlank(data string) bool {
	data = strings.Trim(data, " \t\r\n")
	return data == "" || data == "null" || data == `""`
}

// release drops all that refers to the call.
func (d *Decoder) release() {
	// Only the slower paths leave input in a frame.
	for i := range d.frames[:d.soiled] {
		f := &d.frames[i]
		f.key, f.outer.src, f.resume.src, f.extras = "", "", "", nil
		clear(f.extraKeys)
	}
	d.src, d.soiled, d.problems, d.arena, d.arenaUsed = "", 0, nil, nil, 0
	d.ctx = nil
	d.forget()
	if cap(d.scratch)+cap(d.out)+cap(d.spans)+cap(d.prints.slots)+cap(d.compared)+cap(d.items) > maxIdleBytes/32 {
		d.scratch, d.out, d.compared = reusable(d.scratch), reusable(d.out), reusable(d.compared)
		d.spans, d.items, d.prints.slots = reusable(d.spans), reusable(d.items), reusable(d.prints.slots)
	}
}

// end checks that nothing follows the value that was read.
func (d *Decoder) end() {
	if d.pos < len(d.src) {
		if d.pos = jsontext.SkipSpace(d.src, d.pos); d.pos < len(d.src) {
			d.problem("text follows the end of the JSON value: " + schema.ShowText(d.src[d.pos:]))
		}
	}
}

// peek returns the byte at the position, or 0 at the end.
func (d *Decoder) peek() byte {
	if uint(d.pos) < uint(len(d.src)) {
		return d.src[d.pos]
	}
	return 0
}

// next skips white space and returns the byte after it.
func (d *Decoder) next() byte {
	d.pos = jsontext.SkipSpace(d.src, d.pos)
	return d.peek()
}

func (d *Decoder) at(literal string) bool { return strings.HasPrefix(d.src[d.pos:], literal) }

// arenaBytes bounds what one short string can keep alive.
const arenaBytes = 2048

// keep copies s out of the caller's buffer. Short strings share allocations.
func (d *Decoder) keep(s string) string {
	if len(s) > len(d.arena)-d.arenaUsed {
		if len(s) > arenaBytes/8 {
			return strings.Clone(s)
		}
		d.arena, d.arenaUsed = make([]byte, min(len(s)+(len(d.src)-d.pos)/2+d.resultRoom, arenaBytes)), 0
	}
	return d.take(copy(d.arena[d.arenaUsed:], s))
}

// keepResult copies a result out of the encoder's buffer. A short one goes in what
// is left of the arena, which saves a small call one of its two allocations.
func (d *Decoder) keepResult(result []byte) []byte {
	const short = 128
	n, room := len(result), d.arena[d.arenaUsed:]
	if d.resultRoom = 0; n <= short {
		d.resultRoom = n
	}
	if n > min(len(room), short) {
		return bytes.Clone(result)
	}
	copy(room, result)
	return room[:n:n]
}

// take hands out the next n bytes of the arena.
func (d *Decoder) take(n int) string {
	d.arenaUsed += n
	return jsontext.View(d.arena[d.arenaUsed-n : d.arenaUsed])
}
