package schema

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A Problem is one thing wrong with a value.
type Problem struct {
	// Path is a JSON pointer: of the missing key where one is missing, and "" for the whole.
	Path string `json:"path"`
	// Message says what was wanted and what came.
	Message string `json:"message"`
}

// An InvalidError is a place in a schema that the standard does not allow.
type InvalidError struct{ Problem }

func (e *InvalidError) Error() string {
	return fmt.Sprintf("not a valid JSON Schema at %q: %s", e.Path, e.Message)
}

// Verify checks a schema, given as JSON. Where it breaks the standard's own, the error is an *InvalidError.
func Verify(text string) error {
	c, err := newLibraryCompiler(text)
	if err != nil {
		return err
	}
	_, err = c.Compile(location)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			return &InvalidError{problemsIn(cause, 1)[0]}
		}
	}
	if err != nil {
		return errors.New(strings.ReplaceAll(err.Error(), location, ""))
	}
	return nil
}

const location = "toolgen:///schema.json"

type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("a $ref is never fetched; copy its target under $defs")
}

func newLibraryCompiler(text string) (*jsonschema.Compiler, error) {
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
	return c, c.AddResource(location, doc)
}

// compileAt compiles the part of c's schema at a JSON pointer.
func compileAt(c *jsonschema.Compiler, pointer string) (*jsonschema.Schema, error) {
	return c.Compile(location + "#" + (&url.URL{Fragment: pointer}).EscapedFragment())
}

// libraryFormat returns the library's check of a format, or nil if it has none.
func libraryFormat(name string) func(string) bool {
	c, _ := newLibraryCompiler(jsontree.NewObject().Set("format", jsontree.NewString(name)).String()) // it is JSON
	compiled, err := c.Compile(location)
	if err != nil || compiled.Format == nil {
		return nil
	}
	validate := compiled.Format.Validate
	return func(s string) bool { return validate(s) == nil }
}

// A library is a document as the schema library, santhosh-tekuri/jsonschema, has it.
type library struct {
	root     *jsontree.Value
	text     string
	pointers map[*jsontree.Value]string
	compiler *jsonschema.Compiler
}

func (d *document) inLibrary() *library {
	if d.library == nil {
		d.library = &library{root: d.root, text: d.root.String(), pointers: map[*jsontree.Value]string{}}
		d.library.locate("", d.root)
		d.library.compiler, _ = newLibraryCompiler(d.library.text) // it is JSON
	}
	return d.library
}

// locate records the JSON pointer of each object in v.
func (l *library) locate(pointer string, v *jsontree.Value) {
	if v.Kind == jsontree.Object {
		l.pointers[v] = pointer
	}
	for i, item := range v.Items {
		l.locate(pointer+"/"+strconv.Itoa(i), item)
	}
	for _, m := range v.Members {
		l.locate(pointer+jsontree.Step(m.Key), m.Value)
	}
}

// resolve returns the target of a reference that goes by an anchor or an identifier, or nil.
func (l *library) resolve(node *jsontree.Value) *jsontree.Value {
	pointer, found := l.pointers[node]
	if !found {
		return nil
	}
	compiled, err := compileAt(l.compiler, pointer)
	if err != nil {
		return nil
	}
	target := cmp.Or(compiled.Ref, compiled.RecursiveRef)
	if target == nil && compiled.DynamicRef != nil {
		target = compiled.DynamicRef.Ref
	}
	if target == nil {
		return nil
	}
	fragment, local := strings.CutPrefix(target.Location, location)
	if !local {
		return metaschema
	}
	return Target(l.root, jsontree.NewObject().Set("$ref", jsontree.NewString(fragment)))
}
