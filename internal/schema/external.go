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
	idle          sync.Pool // of *limitedSchema
}

// leaveToLibrary makes all of node a condition of s, on the given types.
func (c *Compiler) leaveToLibrary(s *Spec, node *jsontree.Value, on Types) {
	library := c.inLibrary()
	external := &External{on: on, text: library.text, pointer: library.pointers[node]}
	s.Conditions = append(s.Conditions, ConditionSpec{external: external})
	c.lateOnly = true
}

// Check returns up to limit problems of a JSON value. The error is the context's, or says why the value could not be checked.
func (e *External) Check(ctx context.Context, value string, limit int) (problems []Problem, err error) {
	if len(value) > maxExternalBytes {
		return nil, ErrTooCostly
	}
	l, ok := e.idle.Get().(*limitedSchema)
	if !ok {
		l, err = newLimitedSchema(e.text, e.pointer)
		if err != nil {
			return nil, fmt.Errorf("the tool's schema cannot be used: %w", err)
		}
	}
	defer e.idle.Put(l)
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(value))
	if err == nil {
		// An error holds its own copy of its path, so a step costs more in a deep value.
		steps := min(1000+stepsPerByte*len(value), maxExternalSteps) / (1 + depthOf(doc)/16)
		err = l.validate(ctx, doc, steps)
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

// A limitedSchema is a schema as the library compiles it, with a limit on its steps. It validates one value at a time.
// The library has neither a context nor a limit. But it calls a schema's format function before
// it goes on to the schemas inside, so each schema is given one that counts the steps.
type limitedSchema struct {
	compiled   *jsonschema.Schema
	contextErr func() error
	stepsLeft  int
}

// An interruption is the panic that stops the library.
type interruption struct{ err error }

func newLimitedSchema(text, pointer string) (*limitedSchema, error) {
	c, err := newLibraryCompiler(text)
	if err != nil {
		return nil, err
	}
	l := &limitedSchema{}
	l.compiled, err = compileAt(c, pointer)
	if err != nil {
		return nil, err
	}
	l.countStepsIn(reflect.ValueOf(l.compiled), map[*jsonschema.Schema]bool{})
	return l, nil
}

// countStepsIn makes every schema that v leads to count its steps.
func (l *limitedSchema) countStepsIn(v reflect.Value, seen map[*jsonschema.Schema]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if v.Type() == reflect.TypeFor[*jsonschema.DynamicRef]() {
			l.countStepsIn(v.Elem(), seen)
		} else if v.Type() == reflect.TypeFor[*jsonschema.Schema]() && !v.IsNil() {
			s := (*jsonschema.Schema)(v.UnsafePointer()) // dynamic anchors are in a field that is not exported
			if !seen[s] {
				seen[s] = true
				l.countSteps(s)
				l.countStepsIn(v.Elem(), seen)
			}
		}
	case reflect.Interface:
		l.countStepsIn(v.Elem(), seen)
	case reflect.Struct:
		for i := range v.NumField() {
			l.countStepsIn(v.Field(i), seen)
		}
	case reflect.Slice, reflect.Map:
		for _, element := range v.Seq2() {
			l.countStepsIn(element, seen)
		}
	default:
	}
}

func (l *limitedSchema) countSteps(s *jsonschema.Schema) {
	// A schema that fails on its type never gets to its format, so its parent counts it.
	steps := 1 + len(s.AllOf) + len(s.AnyOf) + len(s.OneOf)
	counting := &jsonschema.Format{}
	own := func(any) error { return nil }
	if s.Format != nil {
		counting.Name, own = s.Format.Name, s.Format.Validate
	}
	counting.Validate = func(v any) error {
		l.spend(steps + sizeInSteps(v))
		return own(v)
	}
	s.Format = counting
}

func sizeInSteps(v any) int {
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

func (l *limitedSchema) spend(steps int) {
	l.stepsLeft -= steps
	if l.stepsLeft < 0 {
		panic(interruption{ErrTooCostly})
	}
	if err := l.contextErr(); err != nil {
		panic(interruption{err})
	}
}

func (l *limitedSchema) validate(ctx context.Context, doc any, steps int) (err error) {
	l.contextErr, l.stepsLeft = ctx.Err, steps
	defer func() {
		l.contextErr = nil
		switch cause := recover().(type) {
		case nil:
		case interruption:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	return l.compiled.Validate(doc)
}
