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
	if more := len(f.rule.Needed) - 1; more > 0 {
		f.seenMore = append(f.seenMore[:0], make([]uint64, more)...)
	}
}

// Key returns the current member's key. It is valid until the next member.
func (d *Decoder) Key() string { return d.top.key }

// Member moves to the next value that the caller should read, a default
// included, and reports false once the object is over. A value left unread is
// checked and dropped.
func (d *Decoder) Member() bool {
	// Most calls keep the schema's order, on one line. That case calls nothing, and so saves no registers.
	const lookahead = len(`, `) + 24 + len(` 0`)
	f, at := d.top, d.pos
	if slot := uint(f.guess); at >= 0 && at < len(d.src)-lookahead && slot < uint(len(f.rule.Properties)) && slot < 64 && f.state == reading && at != f.valueAt {
		p, ahead, i := &f.rule.Properties[slot], d.src[at:at+lookahead], 1
		if ahead[1] == ' ' {
			i = 2
		}
		key := ahead[i : i+24]
		differs := jsontext.Word(key, 0)&p.Mask[0] ^ p.Words[0] | (jsontext.Word(key, 8)&p.Mask[1] ^ p.Words[1]) | (jsontext.Word(key, 16)&p.Mask[2] ^ p.Words[2])
		if differs|f.seen>>slot&1 == 0 && ahead[0] == f.lead {
			if i += len(p.Quoted); ahead[i] == ' ' {
				i++
			}
			if c := ahead[i]; c > ' ' && c != 'n' {
				f.seen |= 1 << slot
				d.enter(f, p, int(slot), at+i)
				return true
			}
		}
	}
	return d.memberByName()
}

// enter moves to the value, at i, of a property.
func (d *Decoder) enter(f *frame, p *schema.Property, slot, i int) {
	f.lead, f.inValue, f.slot, f.guess, f.valueAt, d.pos = ',', true, slot, slot+1, i, i
	f.count++
	f.key, d.rule = p.Name, p.Rule
}

// memberByName is Member for any order and spacing, and for the object's end.
func (d *Decoder) memberByName() bool {
	f := d.top
	src, i := d.src, d.pos
	if f.state != reading || i == f.valueAt || uint(i) >= uint(len(src)) {
		return d.member()
	}
	c := src[i]
	if c <= ' ' {
		if i = jsontext.SkipSpace(src, i); i == len(src) {
			return d.member()
		}
		c = src[i]
	}
	if c != f.lead {
		if c != '}' || len(f.rule.Needed) != 1 || f.rule.Needed[0]&^f.seen != 0 {
			return d.member()
		}
		d.pos = i + 1
		d.close()
		return false
	}
	if i++; uint(i) < uint(len(src)) && src[i] <= ' ' {
		i = jsontext.SkipSpace(src, i)
	}
	properties, slot := f.rule.Properties, f.guess
	if uint(slot) >= uint(len(properties)) || !strings.HasPrefix(src[i:], properties[slot].Quoted) {
		if uint(i) >= uint(len(src)) || src[i] != '"' {
			return d.member()
		}
		end := jsontext.PlainEnd(src, i+1)
		if slot = f.rule.Index(src[i+1 : end]); slot < 0 || !strings.HasPrefix(src[end:], `":`) {
			return d.member()
		}
	}
	p, seen, bit := &properties[slot], f.seenWord(slot>>6), uint64(1)<<(slot&63)
	if i += len(p.Quoted); uint(i) < uint(len(src)) && src[i] == ' ' {
		i++
	}
	if uint(i) >= uint(len(src)) || src[i] <= ' ' || src[i] == 'n' || *seen&bit != 0 || p.Guarded {
		return d.member()
	}
	*seen |= bit
	d.enter(f, p, slot, i)
	return true
}

// member is Member for all but a known key's plain first appearance.
func (d *Decoder) member() bool {
	d.soiled = max(d.soiled, d.depth)
	if f := d.top; f.state == standingIn || f.state == completing {
		if !d.halted {
			d.source = f.resume
		}
		if f.state == standingIn {
			f.state, f.valueAt = reading, -1
		}
	}
	// Skipping a value can move the frames, so the top one is looked up anew each time.
	for d.top.state == reading && !d.halted {
		if !d.separator(d.top) {
			d.top.state, d.top.guess, d.top.resume = completing, 0, d.source
		} else if d.readKey() && d.admit(d.top) {
			return true
		}
	}
	if d.top.state == completing && d.complete(d.top) {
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
	if len(key) != d.pos-start-2 && ok {
		key = d.keep(key) // the scratch buffer is about to be reused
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
	if f.valueAt = -1; !ok {
		d.ignore()
	}
	return ok
}

// admit decides on the key just read. It reports true if the caller should
// read the value, and otherwise consumes it.
func (d *Decoder) admit(f *frame) bool {
	r := f.rule
	if f.slot = r.Index(f.key); f.slot < 0 || r.Properties[f.slot].Removed {
		return d.admitExtra(f)
	}
	p := &r.Properties[f.slot]
	if p.Groups != nil {
		return d.admitExclusive(f, p)
	}
	word, bit := f.seenWord(f.slot/64), uint64(1)<<(f.slot%64)
	if *word&bit != 0 {
		d.problem(repeatedKey)
		d.ignore()
		return false
	}
	*word |= bit
	f.key, f.guess = p.Name, f.slot+1
	if d.nullForAbsent(p) {
		if p.Default == "" || !d.opts.Defaults {
			return false
		}
		f.state, f.resume = standingIn, d.source
		d.source, d.rule = source{p.Default, 0}, p.Rule
		return true
	}
	f.count, f.valueAt, d.rule = f.count+1, d.pos, p.Rule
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

func (d *Decoder) admitExtra(f *frame) bool {
	r := f.rule
	switch {
	case r.Extra == nil || f.slot >= 0 || d.opts.FoldKeys && r.FoldsToProperty(f.key):
		d.unknownKey(r, f.key)
	case r.Names != nil && d.badName(r.Names, f.key):
	case !f.goMap && f.repeats():
		d.problem(repeatedKey)
	default:
		f.count, f.valueAt, d.rule = f.count+1, d.pos, r.Extra
		return true
	}
	d.ignore()
	return false
}

func (d *Decoder) badName(names *schema.Rule, key string) bool {
	if names.Types&schema.String == 0 {
		return d.problem("unknown key")
	}
	return !names.PassesText(key) && (d.failsTrial() || d.problem("the key "+names.CheckText(key)))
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

func (f *frame) seenWord(i int) *uint64 {
	if i == 0 {
		return &f.seen
	}
	return &f.seenMore[i-1]
}

// complete reports absent required keys, and stops at each default to fill in.
func (d *Decoder) complete(f *frame) bool {
	for ; f.guess < len(f.rule.Needed) && !d.halted; f.guess++ {
		seen := f.seenWord(f.guess)
		for absent := f.rule.Needed[f.guess] &^ *seen; absent != 0; absent &= absent - 1 {
			*seen |= absent & -absent
			f.slot = f.guess*64 + bits.TrailingZeros64(absent)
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
