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
func (p *Provider) history(reg *runtime.Registry, r *reply) []json.RawMessage {
	takenIDs := map[string]bool{}
	for i := range r.calls {
		c := &r.calls[i]
		repair := func(path []string, value []byte) {
			r.items[c.item] = withMember(r.items[c.item], path, value)
			r.edited = true
		}
		if takenIDs[c.ID] || c.ID == "" && !c.paths.optionalID {
			c.ID = rand.Text()[:newIDLength]
			repair(c.paths.id, jsontext.AppendString(nil, c.ID))
		}
		takenIDs[c.ID] = c.ID != ""
		if c.paths.name != nil && !c.native && !reg.Has(c.Name) && !p.toolNames.MatchString(c.Name) {
			repair(c.paths.name, jsontext.AppendString(nil, translate.PlainName(c.Name, "unnamed")))
		}
		if c.paths.arguments != nil && !c.paths.areValid(c.Arguments) {
			repair(c.paths.arguments, c.paths.noArguments())
		}
		if r.stop != Called {
			for _, path := range c.paths.partial {
				repair(path, nil)
			}
		}
	}

	for _, key := range r.blanks {
		if r.message != nil {
			r.message = withMember(r.message, []string{key}, nil)
		}
	}

	messages := make([]json.RawMessage, 0, 1+len(r.items))
	switch {
	case r.listKey == "":
		for _, item := range r.items {
			messages = append(messages, bytes.Clone(item))
		}
	case r.message == nil:
	case r.edited:
		messages = append(messages, withMember(r.message, []string{r.listKey}, arrayOf(r.items)))
	default:
		messages = append(messages, bytes.Clone(r.message))
	}
	return messages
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

// withMember returns a copy of a JSON object that has value at path. A nil value deletes
// the key. The text of the other values stays as it is.
func withMember(object []byte, path []string, value []byte) []byte {
	out := []byte("{")
	inner := []byte("null")
	in := rawjson.NewReader(object)
	in.AllMembers(func(key string, _ int) {
		if key == path[0] {
			inner = in.Raw()
		} else {
			out = append(fill(comma(out), "?:", key), in.Raw()...)
		}
	})
	if len(path) > 1 {
		value = withMember(inner, path[1:], value)
	}
	if value != nil {
		out = append(fill(comma(out), "?:", path[0]), value...)
	}
	return append(out, '}')
}
