package provider

import (
	"bytes"
	"crypto/rand"
	"encoding/json"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// A layout has the paths to the parts of a call within its item. A part with no path is never mended.
type layout struct {
	id, name, arguments []string
	// partial are the keys that mark a call as not whole.
	partial [][]string

	optionalID bool
	quoted     bool // the arguments are JSON text in a string
}

// newIDLength is the only length that Mistral's Chat Completions takes.
const newIDLength = 9

// history returns the model's messages as the next request can carry them. Services
// refuse some of what their own models write, and would then refuse every later request.
func (p *Provider) history(reg *runtime.Registry, r *reply) ([]json.RawMessage, error) {
	var e editor
	taken := map[string]bool{}
	for i := range r.calls {
		c := &r.calls[i]
		item := &r.items[c.item]
		if taken[c.ID] || c.ID == "" && !c.layout.optionalID {
			c.ID = rand.Text()[:newIDLength]
			e.set(item, c.layout.id, jsontext.AppendString(nil, c.ID))
		}
		taken[c.ID] = c.ID != ""
		if c.layout.name != nil && !c.foreign && !reg.Has(c.Name) && !p.toolNames.MatchString(c.Name) {
			e.set(item, c.layout.name, jsontext.AppendString(nil, translate.PlainName(c.Name, "unnamed")))
		}
		if c.layout.arguments != nil && !c.layout.carries(c.Arguments) {
			e.set(item, c.layout.arguments, c.layout.noArguments())
		}
		if r.stop != Called {
			for _, path := range c.layout.partial {
				e.set(item, path, nil)
			}
		}
	}

	messages := make([]json.RawMessage, 0, 1+len(r.items))
	switch {
	case r.listKey == "":
		for _, item := range r.items {
			messages = append(messages, bytes.Clone(item))
		}
	case r.message == nil:
	case r.edited || e.edited:
		e.set(&r.message, []string{r.listKey}, arrayOf(r.items))
		messages = append(messages, r.message)
	default:
		messages = append(messages, bytes.Clone(r.message))
	}
	return messages, e.err
}

// carries reports whether arguments are a JSON object. The reader has checked the grammar of unquoted ones.
func (l *layout) carries(arguments []byte) bool {
	isObject := rawjson.NewReader(arguments).Peek() == '{'
	return isObject && (!l.quoted || rawjson.Valid(arguments))
}

func (l *layout) noArguments() []byte {
	if l.quoted {
		return []byte(`"{}"`)
	}
	return []byte("{}")
}

// arrayOf returns nil for no items.
func arrayOf(items [][]byte) []byte {
	if len(items) == 0 {
		return nil
	}
	return bytes.Join([][]byte{[]byte("["), bytes.Join(items, []byte(",")), []byte("]")}, nil)
}

// An editor changes members of JSON objects, and leaves the text of their other values as it is.
type editor struct {
	edited bool
	err    error
}

// set replaces *object with a copy that has value at path. A nil value deletes the key.
func (e *editor) set(object *[]byte, path []string, value []byte) {
	out := []byte("{")
	add := func(key string, value []byte) {
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(jsontext.AppendString(out, key), ':')
		out = append(out, value...)
	}
	inner := []byte("null")
	in := rawjson.NewReader(*object)
	in.Object(func(key string) {
		if key == path[0] {
			inner = in.Raw()
		} else {
			add(key, in.Raw())
		}
	})
	if err := in.Close(); err != nil && e.err == nil {
		e.err = err
	}
	if len(path) > 1 {
		e.set(&inner, path[1:], value)
		value = inner
	}
	if value != nil {
		add(path[0], value)
	}
	out = append(out, '}')
	*object, e.edited = out, true
}
