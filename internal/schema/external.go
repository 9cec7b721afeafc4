package schema

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// Limits on the library's work for one value. It builds the whole value, tries
// every alternative anew and keeps every error, so each step also costs memory.
const (
	maxExternalBytes = 1 << 20
	maxExternalSteps = 200_000
	stepsPerByte     = 100
)

// ErrTooCostly says that a value is past the limits on the library's work.
var ErrTooCostly = errors.New("is too large or too deeply nested for this part of the schema to be checked")

// An External condition is a part of the schema that is left to the schema library.
type External struct {
	on            Types
	text, pointer string
	idle          sync.Pool // of *meter
}

// leaveToLibrary makes all of node a condition of s, on the given types.
func (c *Compiler) leaveToLibrary(s *Spec, node *jsontree.Value, on Types) {
	library := c.inLibrary()
	external := &External{on: on, text: library.text, pointer: library.pointers[node]}
	s.Conditions = append(s.Conditions, ConditionSpec{external: external})
	c.lateOnly = true
}

// Check returns up to limit problems of a JSON value. The error is the context's, or says why there is no verdict.
func (e *External) Check(ctx context.Context, value string, limit int) (problems []Problem, err error) {
	if len(value) > maxExternalBytes {
		return nil, ErrTooCostly
	}
	m, ok := e.idle.Get().(*meter)
	if !ok {
		if m, err = newMeter(e.text, e.pointer); err != nil {
			return nil, fmt.Errorf("the tool's schema cannot be used: %w", err)
		}
	}
	defer e.idle.Put(m)
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(value))
	if err == nil {
		// An error holds its own copy of its path, so a step costs more in a deep value.
		steps := min(1000+stepsPerByte*len(value), maxExternalSteps) / (1 + depthOf(doc)/16)
		err = m.validate(ctx, doc, steps)
	}
	if failed, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return problemsIn(failed, limit), nil
	}
	return nil, err
}

func depthOf(v any) (depth int) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			depth = max(depth, 1+depthOf(item))
		}
	case map[string]any:
		for _, member := range v {
			depth = max(depth, 1+depthOf(member))
		}
	}
	return depth
}

// A meter is a compiled schema that counts its steps, for one value at a time.
// The library has neither a context nor a limit, but it calls a schema's format
// before it goes on to the schemas inside, so each gets a format that counts.
type meter struct {
	compiled *jsonschema.Schema
	stopped  func() error
	left     int
}

// An interruption is how a meter leaves the library, as a panic.
type interruption struct{ err error }

func newMeter(text, pointer string) (*meter, error) {
	c, err := newLibraryCompiler(text)
	if err != nil {
		return nil, err
	}
	m := &meter{}
	if m.compiled, err = compileAt(c, pointer); err != nil {
		return nil, err
	}
	m.attachAll(reflect.ValueOf(m.compiled), map[*jsonschema.Schema]bool{})
	return m, nil
}

// attachAll attaches m to every schema that v leads to.
func (m *meter) attachAll(v reflect.Value, seen map[*jsonschema.Schema]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.Type() == reflect.TypeFor[*jsonschema.DynamicRef]() {
			m.attachAll(v.Elem(), seen)
		} else if v.Type() == reflect.TypeFor[*jsonschema.Schema]() && !v.IsNil() {
			s := (*jsonschema.Schema)(v.UnsafePointer()) // dynamic anchors are in a field that is not exported
			if !seen[s] {
				seen[s] = true
				m.attach(s)
				m.attachAll(v.Elem(), seen)
			}
		}
	case reflect.Interface:
		m.attachAll(v.Elem(), seen)
	case reflect.Struct:
		for i := range v.NumField() {
			m.attachAll(v.Field(i), seen)
		}
	case reflect.Slice, reflect.Map:
		for _, element := range v.Seq2() {
			m.attachAll(element, seen)
		}
	default:
	}
}

func (m *meter) attach(s *jsonschema.Schema) {
	// A schema that fails on its type never gets to its format, so its parent pays for it.
	steps := 1 + len(s.AllOf) + len(s.AnyOf) + len(s.OneOf)
	counting := &jsonschema.Format{}
	own := func(any) error { return nil }
	if s.Format != nil {
		counting.Name, own = s.Format.Name, s.Format.Validate
	}
	counting.Validate = func(v any) error {
		m.spend(steps + entries(v))
		return own(v)
	}
	s.Format = counting
}

func entries(v any) int {
	switch v := v.(type) {
	case []any:
		return len(v)
	case map[string]any:
		return len(v)
	case string:
		return len(v) / 256
	}
	return 0
}

func (m *meter) spend(steps int) {
	if m.left -= steps; m.left < 0 {
		panic(interruption{ErrTooCostly})
	}
	if err := m.stopped(); err != nil {
		panic(interruption{err})
	}
}

func (m *meter) validate(ctx context.Context, doc any, steps int) (err error) {
	m.stopped, m.left = ctx.Err, steps
	defer func() {
		m.stopped = nil
		switch cause := recover().(type) {
		case nil:
		case interruption:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	return m.compiled.Validate(doc)
}
