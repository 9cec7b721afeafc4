package provider

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// A draft is a JSON value that arrives in pieces. Adding a piece costs only that piece's length. The zero draft is null.
type draft struct {
	kind draftKind
	// text is the JSON of a whole value, or a string's content. A string's escapes are
	// kept as they came, since one character may be split between two pieces.
	text    []byte
	keys    []string
	members map[string]*draft
	items   []*draft
}

type draftKind int

const (
	wholeDraft    draftKind = iota // it came in one piece
	stringDraft                    // a string
	embeddedDraft                  // a value whose JSON came as the pieces of a string
	bytesDraft                     // text is the bytes themselves, which are written in base64
	objectDraft
	arrayDraft
)

// become empties d, unless it is of that kind already.
func (d *draft) become(kind draftKind) {
	if d.kind != kind {
		*d = draft{kind: kind}
	}
}

// set replaces d with a whole value.
func (d *draft) set(value []byte) {
	d.become(wholeDraft)
	d.text = append(d.text[:0], value...)
}

// extend adds a piece to a string. Any other value replaces d.
func (d *draft) extend(piece []byte) { d.extendAs(stringDraft, piece) }

// extendJSON is extend for a string that holds d's JSON. Until some of that comes, d stays as it is.
func (d *draft) extendJSON(piece []byte) {
	if piece != nil && string(piece) != `""` {
		d.extendAs(embeddedDraft, piece)
	}
}

func (d *draft) extendAs(kind draftKind, piece []byte) {
	if !isString(piece) {
		d.set(piece)
		return
	}
	d.become(kind)
	d.text = append(d.text, piece[1:len(piece)-1]...)
}

// extendBytes adds a piece in base64. Each piece has its own padding, so their texts cannot be joined.
func (d *draft) extendBytes(piece string) (err error) {
	d.become(bytesDraft)
	d.text, err = base64.StdEncoding.AppendDecode(d.text, []byte(piece))
	return err
}

// at returns the member that the keys lead to, and adds any that is missing.
func (d *draft) at(keys ...string) *draft {
	for _, key := range keys {
		d.become(objectDraft)
		if d.members == nil {
			d.members = map[string]*draft{}
		}
		if d.members[key] == nil {
			key = strings.Clone(key)
			d.keys = append(d.keys, key)
			d.members[key] = new(draft)
		}
		d = d.members[key]
	}
	return d
}

// push adds an item to an array, and returns it.
func (d *draft) push() *draft {
	d.become(arrayDraft)
	item := new(draft)
	d.items = append(d.items, item)
	return item
}

// update sets a member for each field that is not excepted. Null does not replace a value.
func (d *draft) update(fields object, except ...string) {
	for _, f := range fields {
		if slices.Contains(except, f.key) {
			continue
		}
		member := d.at(f.key)
		if !isNull(f.value) {
			member.set(f.value)
		}
	}
}

// appendTo appends d's JSON.
func (d *draft) appendTo(out []byte) []byte {
	switch d.kind {
	case stringDraft:
		return append(append(append(out, '"'), d.text...), '"')
	case embeddedDraft:
		return appendEmbedded(out, slices.Concat([]byte(`"`), d.text, []byte(`"`)))
	case bytesDraft:
		return fill(out, "?", base64.StdEncoding.EncodeToString(d.text))
	case objectDraft:
		out = append(out, '{')
		for _, key := range d.keys {
			out = d.members[key].appendTo(fill(comma(out), "?:", key))
		}
		return append(out, '}')
	case arrayDraft:
		out = append(out, '[')
		for _, item := range d.items {
			out = item.appendTo(comma(out))
		}
		return append(out, ']')
	}
	if len(d.text) == 0 {
		return append(out, "null"...)
	}
	return append(out, d.text...)
}

// appendEmbedded appends the JSON in a string. If that is not valid it appends the
// string, which the registry refuses as arguments: an empty object in its place might run.
func appendEmbedded(out, quoted []byte) []byte {
	value := rawjson.NewReader(quoted).Embedded()
	if !rawjson.Valid(value) {
		return append(out, quoted...)
	}
	return append(out, value...)
}
