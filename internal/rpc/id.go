package rpc

import (
	"crypto/rand"
	"maps"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// An ID is a request's id as JSON, in one spelling: "a" and "\u0061" are the same
// ID, as are 1 and 1.0. The empty ID stands for none.
type ID string

// ParseID returns the ID that a JSON string or integer spells. For any other value it returns "".
func ParseID(value []byte) ID {
	text := string(value)
	switch {
	case strings.HasPrefix(text, `"`):
		if jsontext.VerbatimEnd(text, 1) > 0 {
			return ID(text)
		}
		content, _, err := jsontext.Unquote(nil, text, 1)
		if err != nil {
			return ""
		}
		return ID(jsontext.Quote(string(content)))
	case !jsontext.IsNumber(text):
		return ""
	case !strings.ContainsAny(text, "-.eE"):
		return ID(text)
	}
	number := jsontext.ParseDecimal(text)
	if !number.InLimits() || !number.IsInteger() {
		return ""
	}
	return ID(number.Append(nil))
}

// NewAlias returns an ID under which to pass a request on, where its own id could
// clash with another sender's. It is a string of prefix and then random letters.
func NewAlias(prefix string) ID { return ID(`"` + prefix + rand.Text() + `"`) }

// HasPrefix reports whether id is a string that starts with prefix.
func (id ID) HasPrefix(prefix string) bool { return strings.HasPrefix(string(id), `"`+prefix) }

// A Table holds a T for each request that awaits its response. The zero Table is
// empty, and it is safe for concurrent use.
type Table[T any] struct {
	mu   sync.Mutex
	byID map[ID]T
}

// Add stores request under id, and reports false if id is in use.
func (t *Table[T]) Add(id ID, request T) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, inUse := t.byID[id]; inUse {
		return false
	}
	if t.byID == nil {
		t.byID = map[ID]T{}
	}
	t.byID[id] = request
	return true
}

// Get returns the request with this id, or the zero T.
func (t *Table[T]) Get(id ID) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byID[id]
}

// Remove is Get, and frees the id.
func (t *Table[T]) Remove(id ID) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	request := t.byID[id]
	delete(t.byID, id)
	return request
}

// All returns a copy of the table.
func (t *Table[T]) All() map[ID]T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.byID)
}
