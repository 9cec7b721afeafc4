package engine

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// Object starts an object. The caller loops on [Decoder.Member].
func (d *Decoder) Object() {
	f := d.open(schema.Object, '{')
	if more := len(f.rule.RequiredOrDefault) - 1; more > 0 {
		f.seenMore = append(f.seenMore[:0], make([]uint64, more)...)
	}
}

// Key returns the current member's key. It is valid until the next member.
func (d *Decoder) Key() string { return d.top.key }

// Member moves to the next value that the caller should read, a default
// included, and reports false once the object is over. A value left unread is
// checked and dropped.
func (d *Decoder) Member() bool {
	// This takes a known key in any order and the usual spacings, and the end of an object that lacks nothing.
	f := d.top
	src, i := d.src, d.pos
	if f.state != reading || f.leftUnread(i) || uint(i) >= uint(len(src)) {
		return d.memberGeneral()
	}
	if src[i] != f.lead {
		if src[i] != '}' {
			i = jsontext.SkipIndent(src, i)
		}
		wanted := f.rule.RequiredOrDefault
		if jsontext.ByteAt(src, i) != '}' || len(wanted) != 1 || wanted[0]&^f.seen != 0 || !f.isSureToPass(f.rule.KeyCount) {
			return d.memberGeneral()
		}
		d.pos = i + 1
		d.pop()
		return false
	}
	i++
	if uint(i) < uint(len(src)) && src[i] <= ' ' {
		if src[i] == ' ' {
			i++
		} else {
			i = jsontext.SkipIndent(src, i)
		}
	}
	w := jsontext.WindowAt(src, i)
	if w == nil {
		w = d.lastWindow(i)
	}
	// Trying the schema's next key first saves 25% on the workload "deep".
	keys := &f.rule.KeyLiterals
	key := keys.At(f.nextSlot)
	if key == nil || !key.Starts(w) {
		key = keys.Candidates(w)
		for key != nil && !key.Starts(w) {
			key = key.Next
		}
	}
	if key == nil {
		return d.mapMember(i)
	}
	n := key.Len()
	if w[n] == ' ' {
		n++
	}
	p := &f.rule.Properties[key.Index]
	seen, bit := f.seenBit(key.Index)
	if w[n] <= ' ' || w[n] == 'n' || *seen&bit != 0 { // a null may mean that the property is left out
		return d.memberGeneral()
	}
	*seen |= bit
	f.lead, f.inValue = ',', true
	f.count++
	f.slot, f.nextSlot = key.Index, key.Index+1
	f.valueAt, d.pos = i+n, i+n
	f.key, d.rule = p.Name, p.Rule
	return true
}

// mapMember is Member for a key, at i, that is none of the rule's literals. It takes a plain key of a Go map
// that may have any keys. Leaving those to memberGeneral costs 13% on arguments that are mostly a map.
func (d *Decoder) mapMember(i int) bool {
	f, src := d.top, d.src
	r := f.rule
	if !f.goMap || r.Properties != nil || r.Extra == nil || r.Names != nil || jsontext.ByteAt(src, i) != '"' {
		return d.memberGeneral()
	}
	end := jsontext.PlainEnd(src, i+1)
	if !strings.HasPrefix(src[end:], `":`) {
		return d.memberGeneral()
	}
	d.framesWithInput = max(d.framesWithInput, d.depth)
	f.lead, f.inValue = ',', true
	f.key, f.slot = src[i+1:end], -1
	d.pos = jsontext.SkipSpace(src, end+len(`":`))
	d.startEntry(f, r.Extra)
	return true
}

// memberGeneral is Member for every case: escaped, unknown and repeated keys, nulls, defaults and faults.
func (d *Decoder) memberGeneral() bool {
	d.framesWithInput = max(d.framesWithInput, d.depth)
	if f := d.top; f.state == replacingNull || f.state == fillingIn {
		d.moveTo(f.resume)
		if f.state == replacingNull {
			f.state, f.valueAt = reading, -1
		}
	}
	// Skipping a value can move the frames, so the top one is looked up anew each time.
	for d.top.state == reading && !d.halted {
		if !d.separator(d.top) {
			d.top.state, d.top.resume = fillingIn, d.source
		} else if d.readKey() && d.acceptKey(d.top) {
			return true
		}
	}
	if d.top.state == fillingIn && d.complete(d.top) {
		return true
	}
	d.close()
	return false
}

// readKey reads a key and its colon into the top frame.
func (d *Decoder) readKey() bool {
	f := d.top
	if d.peek() != '"' {
		d.malformed("a key in double quotes")
		return false
	}
	start := d.pos
	key, ok := d.rawString()
	if ok && len(key) != d.pos-start-len(`""`) {
		key = d.copyString(key) // it had escapes, and so is in the scratch buffer, which is about to be reused
	} else if ok {
		key = d.src[start+1 : d.pos-1]
	}
	f.key, f.inValue = key, ok
	if d.next() != ':' {
		d.malformed("a colon")
		return false
	}
	d.pos++
	d.next()
	f.valueAt = -1
	if !ok {
		d.ignore()
	}
	return ok
}

// acceptKey decides on the key just read. It reports true if the caller should
// read the value, and otherwise consumes it.
func (d *Decoder) acceptKey(f *frame) bool {
	r := f.rule
	f.slot = r.Index(f.key)
	if f.slot < 0 || r.Properties[f.slot].Removed {
		return d.acceptExtra(f)
	}
	p := &r.Properties[f.slot]
	if p.Groups != nil {
		return d.acceptExclusive(f, p)
	}
	word, bit := f.seenBit(f.slot)
	if *word&bit != 0 {
		return d.refuse(repeatedKey)
	}
	*word |= bit
	f.key = p.Name
	if d.nullForAbsent(p) {
		if p.Default == "" || !d.opts.Defaults {
			return false
		}
		f.state, f.resume = replacingNull, d.source
		d.source, d.rule = source{p.Default, 0}, p.Rule
		return true
	}
	d.startEntry(f, p.Rule)
	return true
}

// nullForAbsent consumes a null that stands for leaving p out.
func (d *Decoder) nullForAbsent(p *schema.Property) bool {
	if !d.opts.Repair || p.Required || p.Rule.Types&schema.Null != 0 || !d.at("null") {
		return false
	}
	d.pos += len("null")
	return true
}

func (d *Decoder) acceptExtra(f *frame) bool {
	r := f.rule
	switch {
	case r.Extra == nil || f.slot >= 0 || d.opts.FoldKeys && r.FoldsToProperty(f.key):
		d.unknownKey(r, f.key)
	case r.Names != nil && d.badName(r.Names, f.key):
	case !f.goMap && f.repeats():
		d.problem(repeatedKey)
	default:
		d.startEntry(f, r.Extra)
		return true
	}
	d.ignore()
	return false
}

// badName reports whether an extra key breaks the rule for names, and records the problem.
func (d *Decoder) badName(names *schema.Rule, key string) bool {
	if names.Types&schema.String == 0 {
		return d.problem("unknown key")
	}
	if names.PassesText(key) {
		return false
	}
	return d.failsTrial() || d.problem("the key "+names.CheckText(key))
}

// repeats notes the current extra key, and reports whether it came before.
func (f *frame) repeats() bool {
	const few = 16
	if !f.hasKeys {
		clear(f.extraKeys)
		f.hasKeys, f.extraKeys, f.extras = true, f.extraKeys[:0], nil
	}
	if slices.Contains(f.extraKeys, f.key) {
		return true
	}
	if len(f.extraKeys) < few {
		f.extraKeys = append(f.extraKeys, f.key)
		return false
	}
	if f.extras == nil {
		f.extras = map[string]struct{}{}
	}
	before := len(f.extras)
	f.extras[f.key] = struct{}{}
	return len(f.extras) == before
}

// seenBit returns the bit that says whether a property was seen, and the word that holds it.
func (f *frame) seenBit(slot int) (word *uint64, bit uint64) {
	return f.seenWord(slot >> 6), 1 << (slot & 63)
}

func (f *frame) seenWord(i int) *uint64 {
	if i == 0 {
		return &f.seen
	}
	return &f.seenMore[i-1]
}

// complete reports absent required keys, and returns true at each default to fill in.
func (d *Decoder) complete(f *frame) bool {
	for ; f.completed < len(f.rule.RequiredOrDefault) && !d.halted; f.completed++ {
		seen := f.seenWord(f.completed)
		for absent := f.rule.RequiredOrDefault[f.completed] &^ *seen; absent != 0; absent &= absent - 1 {
			*seen |= absent & -absent // its lowest bit
			f.slot = f.completed*64 + bits.TrailingZeros64(absent)
			p := &f.rule.Properties[f.slot]
			f.key, f.inValue = p.Name, true
			if p.Required {
				d.missing(p.Rule)
			} else if d.opts.Defaults && !d.halted && (p.Groups == nil || f.claim(p) == "") {
				d.source, d.rule = source{p.Default, 0}, p.Rule
				return true
			}
		}
	}
	return false
}
