package codec

import "github.com/toolgen/toolgen/internal/schema"

// Variant looks ahead for the tag at key in the object at the position, and
// leaves the decoder ready to read that object as the variant so tagged. With
// no such tag it consumes the value, reports why, and returns "".
func (d *Decoder) Variant(key string, tags ...string) string {
	u := d.rule.Union
	if u == nil {
		// The author's own schema has been met, but the Go type needs a tag too.
		u = schema.NewUnion(key, tags)
	}
	return d.variant(u)
}

func (d *Decoder) variant(u *schema.Union) (tag string) {
	from := d.source
	if d.null() {
		return ""
	}
	d.rule = u.Probe
	for d.Object(); d.Member(); {
		if d.top.slot < 0 {
			continue
		}
		if text, ok := d.text(); ok {
			tag, _ = d.rule.Choice(text)
			d.abandon(from)
			d.rule = u.Variants[tag]
			return tag
		}
	}
	return ""
}

// abandon drops the top frame and goes back to where it began.
func (d *Decoder) abandon(from source) {
	if d.top.wrapped {
		d.unwraps--
	}
	d.top.state, d.problems = refused, d.problems[:d.top.before] // they will be found again
	d.close()
	d.source = from
}
