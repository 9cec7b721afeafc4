package schema

import (
	"math/bits"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A nameIndex is a hash table, with linear probing, that finds properties by name. A Go map instead costs 16% on the
// workload "100 options". A slot holds a property's index plus one. Only the schema's author fills it, so the hash needs no seed.
type nameIndex []int32

func newNameIndex(properties []Property) nameIndex {
	x := make(nameIndex, 4<<bits.Len(uint(len(properties))))
	for index, p := range properties {
		i := hashName(p.Name)
		for x[i&(len(x)-1)] != 0 {
			i++
		}
		x[i&(len(x)-1)] = int32(index + 1)
	}
	return x
}

func (x nameIndex) find(properties []Property, name string) int {
	if len(properties) == 0 {
		return -1
	}
	for i := hashName(name); ; i++ {
		index := int(x[i&(len(x)-1)]) - 1
		if index < 0 || properties[index].Name == name {
			return index
		}
	}
}

func hashName(name string) int {
	const multiplier = 0x9e3779b97f4a7c15
	h := uint64(len(name))
	if len(name) < 8 {
		for _, c := range []byte(name) {
			h = h<<8 | uint64(c)
		}
	} else {
		for i := 0; i < len(name)-8; i += 8 {
			h = bits.RotateLeft64((h^jsontext.Word(name, i))*multiplier, 29)
		}
		h ^= jsontext.Word(name, len(name)-8)
	}
	high, low := bits.Mul64(h, multiplier)
	return int((high ^ low) >> 16 & (1<<30 - 1))
}

// indexKeys fills in the forms of the properties' names that the decoder and the encoder compare.
func (r *Rule) indexKeys() {
	keys := make([]string, len(r.Properties))
	for i := range r.Properties {
		p := &r.Properties[i]
		p.Quoted = jsontext.Quote(p.Name) + ":"
		if jsontext.IsBrief(p.Quoted) {
			p.Brief = jsontext.BriefOf(p.Quoted)
		}
		if !p.Removed && p.Groups == nil {
			keys[i] = p.Quoted
		}
	}
	r.KeyLiterals = jsontext.NewLiterals(keys)
}

func (r *Rule) indexChoices() {
	quoted := make([]string, len(r.Choices))
	r.choiceSet = make(map[string]string, len(r.Choices))
	for i, choice := range r.Choices {
		quoted[i] = jsontext.Quote(choice)
		r.choiceSet[choice] = choice
	}
	r.ChoiceLiterals = jsontext.NewLiterals(quoted)
	r.foldedChoices = newFoldIndex(r.Choices)
}
