package engine

import (
	"unsafe"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// Variant looks ahead for the tag at key in the object at the position, and
// leaves the decoder ready to read that object as the variant so tagged. With
// no such tag it consumes the value, reports why, and returns "".
func (d *Decoder) Variant(key string, tags ...string) string {
	if u := d.rule.Union; u != nil && u.TagRule.Properties[0].Name == key {
		tag, _ := d.variant(u)
		return tag
	}
	// The schema tells its alternatives apart in some other way, but the Go type needs a tag too.
	if !d.choose() {
		return ""
	}
	chosen := d.rule
	tag, _ := d.variant(schema.NewUnion(key, tags))
	d.rule = chosen
	return tag
}

// variant finds the tag of the object at the position, and sets the rule to that of its variant.
func (d *Decoder) variant(u *schema.Union) (tag string, found bool) {
	from := d.source
	if d.null() {
		return "", false
	}
	key := &u.TagRule.Properties[0]
	if tag, ok := d.notedTag(key); ok {
		d.rule = u.Variants[tag]
		return tag, true
	}
	d.rule = u.TagRule
	for d.Object(); d.Member(); {
		if d.top.slot < 0 {
			outer := d.tagKey
			d.tagKey = key.Name
			d.skip()
			d.tagKey = outer
			continue
		}
		if text, ok := d.text(); ok {
			tag, _ = d.rule.Choice(text)
			d.abandon(from)
			d.rule = u.Variants[tag]
			return tag, true
		}
	}
	return "", false
}

// A tagPlace names a key of the object that starts at an address.
type tagPlace struct {
	object *byte
	key    string
}

// noteTag remembers where the current value is, if it is a tag that lies far
// into its object. Without that, nested unions would each read all that is below.
func (d *Decoder) noteTag() {
	const near = 64
	if f := d.top; f.key == d.tagKey && d.pos-f.start > near && d.peek() == '"' {
		if d.tags == nil {
			d.tags = map[tagPlace]int{}
		}
		d.tags[tagPlace{unsafe.StringData(d.src[f.start:]), d.tagKey}] = d.pos - f.start
	}
}

// notedTag returns the tag of the object at the position, if an earlier look-ahead passed a valid one.
func (d *Decoder) notedTag(key *schema.Property) (tag string, ok bool) {
	if d.tags == nil || d.peek() != '{' {
		return "", false
	}
	offset, ok := d.tags[tagPlace{unsafe.StringData(d.src[d.pos:]), key.Name}]
	if !ok {
		return "", false
	}
	d.scratch, _, _ = jsontext.Unquote(d.scratch, d.src, d.pos+offset+1) // a fault is found again when it is read
	tag, ok = key.Rule.Choice(jsontext.View(d.scratch))
	if !ok && d.opts.Repair {
		return key.Rule.ChoiceInOtherCase(jsontext.View(d.scratch))
	}
	return tag, ok
}

// abandon drops the top frame and goes back to where it began.
func (d *Decoder) abandon(from source) {
	if d.top.wrapped {
		d.unwrapDepth--
	}
	d.top.state, d.problems = refused, d.problems[:d.top.before] // they will be found again
	d.close()
	d.source = from
}
