package runtime

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A Spec is a tool as one [Hook] may edit it. Edits narrow and never widen, and
// take effect when the hook returns. One that cannot be made, such as one of an
// unknown parameter, is the hook's failure.
type Spec struct {
	tool              *editedTool // as the earlier hooks left it
	ctx               context.Context
	err               error // of an edit that cannot be recorded
	edits             editList
	targets           int32 // how many the edits have added
	keepsDescriptions bool
	buffer            [75]byte // holds the first edits, so that a Spec takes one allocation of 144 bytes
}

// Name returns the tool's name.
func (s *Spec) Name() string { return s.tool.entry.Name }

// Description returns the tool's description, to add to.
func (s *Spec) Description() string { return s.tool.description }

// ReadOnly reports whether the tool is marked readOnly.
func (s *Spec) ReadOnly() bool { return s.tool.entry.ReadOnly }

// Params returns the names of the tool's parameters, as the model knows them.
func (s *Spec) Params() []string {
	var names []string
	input, _ := s.tool.schemas()
	for _, m := range input.Get("properties").Entries() {
		if m.Value.Get(schema.Removed) == nil {
			names = append(names, m.Key)
		}
	}
	return names
}

// Describe replaces the tool's description.
func (s *Spec) Describe(text string) {
	if s.keepsDescriptions {
		s.edits = s.edits.add(describeTool, 0, "", Redact(s.ctx, text))
	}
}

// Param returns the parameter that the model knows as name.
func (s *Spec) Param(name string) Param { return Param{s, inputRoot}.Field(name) }

// AddParam adds a dynamic parameter; see [Param.AddField].
func (s *Spec) AddParam(name, schema string) Param { return Param{s, inputRoot}.AddField(name, schema) }

// AddResultField adds a dynamic field to the result; see [Param.AddField].
func (s *Spec) AddResultField(name, schema string) Param {
	return Param{s, outputRoot}.AddField(name, schema)
}

// A Param is a parameter, or a value nested in one. Its editing methods return
// it, for chaining. Of two bounds the tighter holds.
type Param struct {
	spec   *Spec
	target int32 // its number in the editList
}

func (p Param) edit(op operation, name, value string) Param {
	p.spec.edits = p.spec.edits.add(op, p.target, name, value)
	return p
}

// descend records an operation that adds a target, and returns that target.
func (p Param) descend(op operation, name, value string) Param {
	p.edit(op, name, value)
	p.spec.targets++
	return Param{p.spec, outputRoot + p.spec.targets}
}

// Field returns a field of an object. In a union it is that of each variant which has it.
func (p Param) Field(name string) Param { return p.descend(selectField, name, "") }

// Items returns the elements of an array.
func (p Param) Items() Param { return p.descend(selectItems, "", "") }

// Values returns the values of a map.
func (p Param) Values() Param { return p.descend(selectValues, "", "") }

// AddField declares an optional key of a map or an open object, or retypes one
// that was declared this way. schema is a JSON Schema, such as
// `{"type":"string"}`; the map's own element type holds too.
func (p Param) AddField(name, schema string) Param {
	return p.descend(addField, redactValues(p.spec.ctx, name), redactValues(p.spec.ctx, schema))
}

// Narrow adds all that a JSON Schema says, for keywords with no method here or
// numbers that a float64 cannot hold.
func (p Param) Narrow(schema string) Param {
	return p.edit(merge, "", redactValues(p.spec.ctx, schema))
}

// Require makes an optional value required.
func (p Param) Require() Param { return p.edit(require, "", "") }

// Remove takes an optional value out of the schema and refuses calls that send
// it. The function still gets its default.
func (p Param) Remove() { p.edit(remove, "", "") }

// Describe replaces the description.
func (p Param) Describe(text string) Param {
	if !p.spec.keepsDescriptions {
		return p
	}
	return p.text("description", Redact(p.spec.ctx, text))
}

// Default replaces an optional value's default with value's JSON. A required
// value stays required. A default that holds a credential cannot be shown, so
// the value becomes required instead.
func (p Param) Default(value any) Param {
	if d, ok := value.(time.Duration); ok {
		value = d.String()
	}
	text, err := json.Marshal(value)
	if err != nil {
		p.spec.err = fmt.Errorf("default: %w", err)
	}
	if p.holdsCredential(string(text)) {
		return p.Require()
	}
	return p.edit(narrow, "default", string(text))
}

// holdsCredential reports whether a value must be kept out of the schema. It cannot
// just be redacted, since the function could then get the placeholder as a value.
func (p Param) holdsCredential(text string) bool { return redactValues(p.spec.ctx, text) != text }

// Enum allows only those of the strings that were allowed before. A value left
// with none hides the tool if it is required or has a default, and is otherwise
// removed. A string that holds a credential is left out.
func (p Param) Enum(values ...string) Param {
	return enum(p, values, jsontext.AppendString)
}

// EnumInts is [Param.Enum] for integers.
func (p Param) EnumInts(values ...int64) Param {
	return enum(p, values, func(list []byte, n int64) []byte { return strconv.AppendInt(list, n, 10) })
}

func enum[T any](p Param, values []T, add func([]byte, T) []byte) Param {
	list := append(make([]byte, 0, 64), '[')
	for i, v := range values {
		if i > 0 {
			list = append(list, ',')
		}
		list = add(list, v)
	}
	text := string(append(list, ']'))
	if p.holdsCredential(text) {
		shown := slices.DeleteFunc(slices.Clone(values), func(v T) bool { return p.holdsCredential(string(add(nil, v))) })
		if len(shown) < len(values) {
			return enum(p, shown, add)
		}
	}
	return p.edit(narrow, "enum", text)
}

// Minimum allows only numbers from n up.
func (p Param) Minimum(n float64) Param { return p.number("minimum", n) }

// Maximum allows only numbers up to n.
func (p Param) Maximum(n float64) Param { return p.number("maximum", n) }

// ExclusiveMinimum allows only numbers above n.
func (p Param) ExclusiveMinimum(n float64) Param { return p.number("exclusiveMinimum", n) }

// ExclusiveMaximum allows only numbers below n.
func (p Param) ExclusiveMaximum(n float64) Param { return p.number("exclusiveMaximum", n) }

// MultipleOf allows only multiples of n.
func (p Param) MultipleOf(n float64) Param { return p.number("multipleOf", n) }

// MinLength allows only strings of n or more characters.
func (p Param) MinLength(n int) Param { return p.number("minLength", float64(n)) }

// MaxLength allows only strings of up to n characters.
func (p Param) MaxLength(n int) Param { return p.number("maxLength", float64(n)) }

// MinItems allows only arrays of n or more items.
func (p Param) MinItems(n int) Param { return p.number("minItems", float64(n)) }

// MaxItems allows only arrays of up to n items.
func (p Param) MaxItems(n int) Param { return p.number("maxItems", float64(n)) }

// UniqueItems allows only arrays with no repeated item.
func (p Param) UniqueItems() Param { return p.edit(narrow, "uniqueItems", "true") }

// Pattern allows only strings that match an RE2 pattern, and any earlier one.
// One that holds a credential allows none.
func (p Param) Pattern(re string) Param {
	if p.holdsCredential(re) {
		return p.Enum()
	}
	return p.text("pattern", re)
}

// Format allows only strings of a format, such as "email".
func (p Param) Format(name string) Param { return p.text("format", name) }

func (p Param) text(keyword, text string) Param {
	return p.edit(narrow, keyword, jsontree.NewString(redactValues(p.spec.ctx, text)).String())
}

func (p Param) number(keyword string, n float64) Param {
	if math.IsNaN(n) || math.IsInf(n, 0) {
		p.spec.err = fmt.Errorf("%s cannot be %v", keyword, n)
		return p
	}
	var buf [32]byte
	return p.edit(narrow, keyword, string(jsontext.AppendFloat(buf[:0], n, 64)))
}
