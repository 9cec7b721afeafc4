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

// callPaths are the keys that lead to the parts of a call within its item. A part with no path is never repaired.
type callPaths struct {
	id, name, arguments []string
	// partial has the paths of the keys that mark a call as incomplete.
	partial [][]string

	optionalID bool // a call may have no ID
	quoted     bool // the arguments are JSON text in a string
}

// newIDLength is the length of an ID that replaces a bad one. It is the only length that Mistral's Chat Completions takes.
const newIDLength = 9

// history returns the model's messages as the next request can carry them. Services
// refuse some of what their own models write, and would then refuse every later request.
func (p *Provider) history(reg *runtime.Registry, r *reply) ([]json.RawMessage, error) {
	var e editor
	takenIDs := map[string]bool{}
	for i := range r.calls {
		c := &r.calls[i]
		item := &r.items[c.item]
		if takenIDs[c.ID] || c.ID == "" && !c.paths.optionalID {
			c.ID = rand.Text()[:newIDLength]
			e.set(item, c.paths.id, jsontext.AppendString(nil, c.ID))
		}
		takenIDs[c.ID] = c.ID != ""
		if c.paths.name != nil && !c.native && !reg.Has(c.Name) && !p.toolNames.MatchString(c.Name) {
			e.set(item, c.paths.name, jsontext.AppendString(nil, translate.PlainName(c.Name, "unnamed")))
		}
		if c.paths.arguments != nil && !c.paths.areValid(c.Arguments) {
			e.set(item, c.paths.arguments, c.paths.noArguments())
		}
		if r.stop != Called {
			for _, path := range c.paths.partial {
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

// areValid reports whether arguments are a JSON object. The reader has checked the grammar of unquoted ones.
func (p *callPaths) areValid(arguments []byte) bool {
	isObject := rawjson.NewReader(arguments).Peek() == '{'
	return isObject && (!p.quoted || rawjson.Valid(arguments))
}

func (p *callPaths) noArguments() []byte {
	if p.quoted {
		return []byte(`"{}"`)
	}
	return []byte("{}")
}

// arrayOf returns the JSON array of items, or nil if there are none.
func arrayOf(items [][]byte) []byte {
	if len(items) == 0 {
		return nil
	}
	return append(appendItems([]byte("["), items), ']')
}

// An editor changes members of JSON objects, and leaves the text of their other values as it is.
type editor struct {
	edited bool
	err    error // the first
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
	*object = out
	e.edited = true
}
