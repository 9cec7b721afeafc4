package schema

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Problem is one thing wrong with a value.
type Problem struct {
	// Path is a JSON pointer: of the missing key where one is missing, and "" for the whole.
	Path string `json:"path"`
	// Message says what was wanted and what came.
	Message string `json:"message"`
}

// A Validator enforces the whole standard, for the schemas whose rules are partial.
type Validator struct{ compiled *jsonschema.Schema }

type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("a $ref is never fetched; copy its target under $defs")
}

const location = "toolgen:///schema.json"

// NewValidator compiles a schema, given as JSON. Where the schema breaks the
// standard's own, the error is an *InvalidError.
func NewValidator(text string) (*Validator, error) {
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(noLoader{})
	c.AssertFormat()
	c.AssertContent()
	for _, name := range format.Names() {
		f, _ := format.Lookup(name)
		c.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(v any) error {
			if s, ok := v.(string); ok && !f.Valid(s) {
				return fmt.Errorf("write it like %q", f.Example)
			}
			return nil
		}})
	}
	if err := c.AddResource(location, doc); err != nil {
		return nil, err
	}
	compiled, err := c.Compile(location)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return nil, &InvalidError{problemsIn(cause)[0]}
		}
	}
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), location, ""))
	}
	return &Validator{compiled}, nil
}

// An InvalidError is a place in a schema that the standard does not allow.
type InvalidError struct{ Problem }

func (e *InvalidError) Error() string {
	return fmt.Sprintf("not a valid JSON Schema at %q: %s", e.Path, e.Message)
}

// Validate returns up to limit problems of data, which must be JSON.
func (v *Validator) Validate(data []byte, limit int) []Problem {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err == nil {
		err = v.compiled.Validate(doc)
	}
	if failed, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		problems := problemsIn(failed)
		return problems[:min(len(problems), limit)]
	}
	if err != nil {
		return []Problem{{Message: err.Error()}}
	}
	return nil
}

func problemsIn(e *jsonschema.ValidationError) (problems []Problem) {
	var path string
	for _, key := range e.InstanceLocation {
		path += jsontree.Step(key)
	}
	each := func(keys []string, message string) {
		for _, key := range keys {
			problems = append(problems, Problem{path + jsontree.Step(jsontext.Shorten(key, 256)), message})
		}
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		each(k.Missing, "is required but missing")
	case *kind.DependentRequired:
		each(k.Missing, fmt.Sprintf("is required when %q is given", k.Prop))
	case *kind.Dependency:
		each(k.Missing, fmt.Sprintf("is required when %q is given", k.Prop))
	case *kind.AdditionalProperties:
		each(k.Properties, "unknown key")
	case *kind.FalseSchema:
		return []Problem{{path, "is not allowed here"}}
	case *kind.Not:
		return []Problem{{path, `must not fit the schema under "not"`}}
	case *kind.AnyOf, *kind.OneOf:
		return []Problem{{path, alternatives(path, e)}}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			problems = append(problems, problemsIn(cause)...)
		}
	}
	if problems == nil {
		return []Problem{{path, reworded(e.ErrorKind)}}
	}
	// The library walks Go maps, so its order varies.
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.Path+"\x00"+a.Message, b.Path+"\x00"+b.Message) })
	return slices.Compact(problems)
}

// alternatives words why no alternative fits, or that too many do.
func alternatives(path string, e *jsonschema.ValidationError) string {
	if len(e.Causes) == 0 {
		return "must fit exactly one of the schema's alternatives, but fits several"
	}
	var reasons []string
	for i, cause := range e.Causes {
		first := problemsIn(cause)[0]
		reasons = append(reasons, fmt.Sprintf("(%d) %s", i+1, strings.TrimSpace(strings.TrimPrefix(first.Path, path)+" "+first.Message)))
	}
	return jsontext.Shorten("must fit one of the schema's alternatives: "+strings.Join(reasons, "; "), 600)
}
