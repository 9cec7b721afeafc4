package runtime

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/schemaedit"
	"github.com/toolgen/toolgen/internal/suggest"
)

const (
	fieldsVersion  = "1"
	maxFieldsBytes = 4 << 20
	maxFields      = 1000 // of one object
)

// A fieldsFile is the operator's dynamic fields.
type fieldsFile struct {
	text  string
	tools *jsontree.Value
}

func parseFields(data []byte) (f fieldsFile, err error) {
	if len(data) > maxFieldsBytes {
		return f, f.errorAt(0, fmt.Errorf("the file is over the limit of %d bytes", maxFieldsBytes))
	}
	f.text, err = jsontree.FileText(data)
	if err != nil {
		return f, f.errorAt(0, err)
	}
	root, err := jsontree.Parse(f.text)
	if err != nil {
		return f, err
	}
	version := root.Get("version")
	if version == nil {
		return f, f.errorAt(root.Offset, errors.New(`the file needs "version": `+fieldsVersion))
	}
	if version.Canonical() != fieldsVersion {
		return f, f.errorAt(version.Offset, fmt.Errorf("this release reads version %s, and the file has %s", fieldsVersion, schema.Show(version)))
	}
	f.tools = root.Get("tools")
	return f, errors.Join(f.checkObject(root, "version", "tools"), f.checkObject(f.tools))
}

// errorAt puts the line and column of an offset in the file before err.
func (f fieldsFile) errorAt(offset int, err error) error {
	if placed, ok := errors.AsType[*schema.PlacedError](err); ok {
		offset = placed.Offset
	}
	line, column := jsontree.LineColumn(f.text, offset)
	return fmt.Errorf("%d:%d: %w", line, column, err)
}

// checkObject checks that v, if present, is an object with only the given keys, or any if none is given.
func (f fieldsFile) checkObject(v *jsontree.Value, keys ...string) error {
	if v != nil && v.Kind != jsontree.Object {
		return f.errorAt(v.Offset, fmt.Errorf("expected an object, got %s", schema.Show(v)))
	}
	for _, m := range v.Entries() {
		if keys != nil && !slices.Contains(keys, m.Key) {
			return f.errorAt(m.Offset, fmt.Errorf("unknown key %q, where there may be %q%s", m.Key, keys, suggest.Hint(m.Key, keys)))
		}
	}
	return nil
}

// applyTo returns e with the file's fields.
func (f fieldsFile) applyTo(e *toolEntry) (*editedTool, error) {
	fields := f.tools.Get(e.Name)
	if fields == nil {
		return e.unedited, nil
	}
	t := e.unedited.clone()
	err := errors.Join(
		f.checkObject(fields, "input", "output"),
		f.addFields(e, t.input, fields.Get("input")),
		f.addFields(e, t.output, fields.Get("output")),
	)
	if err == nil && t.compile() == nil {
		err = f.errorAt(fields.Offset, fmt.Errorf("%s: with these fields no call could be valid", e.Name))
	}
	return t, err
}

// addFields adds one "input" or "output" of the file to the schema root.
func (f fieldsFile) addFields(e *toolEntry, root, fields *jsontree.Value) error {
	if crowded := tooManyFields(fields); crowded != nil {
		return f.errorAt(crowded.Offset, fmt.Errorf("an object can have at most %d fields", maxFields))
	}
	properties, required := fields.Get("properties"), fields.Get("required")
	errs := []error{f.checkObject(fields, "properties", "required"), f.checkObject(properties)}
	if required != nil && (required.Kind != jsontree.Array || len(required.Strings()) != len(required.Items)) {
		return f.errorAt(required.Offset, fmt.Errorf("required takes a list of names, got %s", schema.Show(required)))
	}
	for _, name := range required.Elements() {
		if properties.Get(name.Text) == nil {
			errs = append(errs, f.errorAt(name.Offset, fmt.Errorf("required names %q, which is not among these properties", name.Text)))
		}
	}
	for _, m := range properties.Entries() {
		added, err := schemaedit.Root(root, "").AddField(m.Key, m.Value, e.editBinding())
		if err == nil {
			err = checkField(root, added)
		}
		if err == nil && schema.IsRequired(fields, m.Key) {
			err = added.Require()
			if m.Value.Get("default") != nil {
				err = errors.New("it is required, so its default would never be used")
			}
		}
		if err != nil {
			errs = append(errs, f.errorAt(m.Offset, fmt.Errorf("%s: %s: %w", e.Name, m.Key, err)))
		}
	}
	return errors.Join(errs...)
}

// tooManyFields returns an object with more than maxFields, or nil.
func tooManyFields(fields *jsontree.Value) (found *jsontree.Value) {
	schema.Walk(fields, func(_ string, node *jsontree.Value) {
		if max(len(node.Get("properties").Entries()), len(node.Get("required").Elements())) > maxFields {
			found = node
		}
	})
	return found
}

// checkField refuses a field that no value fits, or whose default does not. Pruning would drop either without a word.
func checkField(root *jsontree.Value, field schemaedit.Target) (err error) {
	rules := schema.NewCompiler(root)
	for _, fieldSchema := range field.Schemas() {
		schema.Walk(fieldSchema, func(_ string, node *jsontree.Value) {
			if why := rules.Rule(node).Conflict(); why != "" {
				err = errors.New(why)
			} else if value := node.Get("default"); value != nil {
				if why := engine.Misfit(value, rules.Rule(node)); why != "" {
					err = errors.New("the default " + why)
				}
			}
		})
	}
	return err
}
