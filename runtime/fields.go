package runtime

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

const (
	fieldsVersion  = "1"
	maxFieldsBytes = 4 << 20
	maxFields      = 1000 // of one object
	maxMistakes    = 20
	noFields       = `{"version": 1, "tools": {}}`
	watchInterval  = time.Second
)

// A fieldsFile is the operator's dynamic fields.
type fieldsFile struct {
	text  string
	tools *jsontree.Value
}

// SetFields replaces the operator's dynamic fields with those of a JSON file:
//
//	{"version": 1, "tools": {"submit_form": {
//		"input":  {"properties": {"department": {"type": "string"}}, "required": ["department"]},
//		"output": {"properties": {"ticket": {"type": "integer"}}}}}}
//
// Each tool must be registered and have an open map to take the fields. A bad
// file is refused whole, with "line:column: " before each mistake, and the last
// good one serves.
func (r *Registry) SetFields(data []byte) error {
	if r.allows != nil {
		return errSubset
	}
	file, err := parseFields(data)
	if err != nil {
		return err
	}
	return r.change(func() error {
		var errs []error
		for _, m := range file.tools.Entries() {
			if r.entries[m.Key] == nil && len(errs) < maxMistakes {
				errs = append(errs, file.at(m.Offset, fmt.Errorf("%w%s", unknownTool(m.Key), suggest.Hint(m.Key, slices.Sorted(maps.Keys(r.entries))))))
			}
		}
		entries := r.inOrder()
		edited := make([]*editedTool, len(entries))
		for i, e := range entries {
			edited[i], err = file.applyTo(e)
			errs = append(errs, err)
		}
		if err := errors.Join(errs...); err != nil {
			return err
		}
		var changed []*toolEntry
		for i, e := range entries {
			if e.withFields.Swap(edited[i]) != edited[i] {
				changed = append(changed, e)
			}
		}
		r.dropEdits(changed)
		r.fields = file
		return nil
	})
}

// Fields returns the file that [Registry.SetFields] last took, or an empty one.
func (r *Registry) Fields() []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return []byte(cmp.Or(r.fields.text, noFields))
}

// WatchFields gives the file at path to [Registry.SetFields], now and, until
// ctx ends, within a second of each change. Only the first time's error is
// returned, and nothing is then watched; later ones are logged.
func (r *Registry) WatchFields(ctx context.Context, path string) error {
	var last []byte
	load := func() error {
		data, err := readFields(path)
		if err != nil || last != nil && bytes.Equal(data, last) {
			return err
		}
		if err = r.SetFields(data); err != nil {
			return errors.New(path + ":" + strings.ReplaceAll(err.Error(), "\n", "\n"+path+":"))
		}
		last = data
		return nil
	}
	if err := load(); err != nil {
		return err
	}
	go func() {
		// Reading by name also follows a file that is renamed into place, or a swapped symlink.
		tick := time.NewTicker(watchInterval)
		defer tick.Stop()
		for logged := ""; ; {
			select {
			case <-ctx.Done():
				return
			case <-tick.C:
			}
			if err := load(); err == nil {
				logged = ""
			} else if err.Error() != logged {
				logged = err.Error()
				r.log().ErrorContext(ctx, "dynamic fields were refused; the last good ones serve", "error", err)
			}
		}
	}()
	return nil
}

func readFields(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFieldsBytes+1))
}

func parseFields(data []byte) (f fieldsFile, err error) {
	if len(data) > maxFieldsBytes {
		return f, f.at(0, fmt.Errorf("the file is over the limit of %d bytes", maxFieldsBytes))
	}
	if f.text, err = jsontree.FileText(data); err != nil {
		return f, f.at(0, err)
	}
	root, err := jsontree.Parse(f.text)
	if err != nil {
		return f, err
	}
	if version := root.Get("version"); version == nil {
		return f, f.at(root.Offset, errors.New(`the file needs "version": `+fieldsVersion))
	} else if version.Canonical() != fieldsVersion {
		return f, f.at(version.Offset, fmt.Errorf("this release reads version %s, and the file has %s", fieldsVersion, schema.Show(version)))
	}
	f.tools = root.Get("tools")
	return f, errors.Join(f.object(root, "version", "tools"), f.object(f.tools))
}

func (f fieldsFile) at(offset int, err error) error {
	if placed, ok := errors.AsType[*schema.PlacedError](err); ok {
		offset = placed.Offset
	}
	line, column := jsontree.LineColumn(f.text, offset)
	return fmt.Errorf("%d:%d: %w", line, column, err)
}

// object checks that v, if present, is an object with only the given keys, or any if none is given.
func (f fieldsFile) object(v *jsontree.Value, keys ...string) error {
	if v != nil && v.Kind != jsontree.Object {
		return f.at(v.Offset, fmt.Errorf("expected an object, got %s", schema.Show(v)))
	}
	for _, m := range v.Entries() {
		if keys != nil && !slices.Contains(keys, m.Key) {
			return f.at(m.Offset, fmt.Errorf("unknown key %q, where there may be %q%s", m.Key, keys, suggest.Hint(m.Key, keys)))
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
	v := e.unedited.clone()
	err := errors.Join(
		f.object(fields, "input", "output"),
		f.add(e, v.input, fields.Get("input")),
		f.add(e, v.output, fields.Get("output")),
	)
	if err == nil && v.compile() == nil {
		err = f.at(fields.Offset, fmt.Errorf("%s: with these fields no call could be valid", e.Name))
	}
	return v, err
}

func (f fieldsFile) add(e *toolEntry, root, fields *jsontree.Value) error {
	if crowded := overfull(fields); crowded != nil {
		return f.at(crowded.Offset, fmt.Errorf("an object can have at most %d fields", maxFields))
	}
	properties, required := fields.Get("properties"), fields.Get("required")
	errs := []error{f.object(fields, "properties", "required"), f.object(properties)}
	if required != nil && (required.Kind != jsontree.Array || len(required.Strings()) != len(required.Items)) {
		return f.at(required.Offset, fmt.Errorf("required takes a list of names, got %s", schema.Show(required)))
	}
	for _, name := range required.Elements() {
		if properties.Get(name.Text) == nil {
			errs = append(errs, f.at(name.Offset, fmt.Errorf("required names %q, which is not among these properties", name.Text)))
		}
	}
	for _, m := range properties.Entries() {
		added, err := rootTarget(root, "").addField(e, m.Key, m.Value)
		if err == nil {
			err = usable(added)
		}
		if err == nil && schema.IsRequired(fields, m.Key) {
			if err = added.edit(require, "", ""); m.Value.Get("default") != nil {
				err = errors.New("it is required, so its default would never be used")
			}
		}
		if err != nil {
			errs = append(errs, f.at(m.Offset, fmt.Errorf("%s: %s: %w", e.Name, m.Key, err)))
		}
	}
	return errors.Join(errs...)
}

func overfull(fields *jsontree.Value) (found *jsontree.Value) {
	schema.Walk(fields, func(_ string, node *jsontree.Value) {
		if max(len(node.Get("properties").Entries()), len(node.Get("required").Elements())) > maxFields {
			found = node
		}
	})
	return found
}

// usable finds what would make a field, or its default, vanish unnoticed.
func usable(field target) (err error) {
	rules := schema.NewCompiler(field.root)
	for _, n := range field.nodes {
		schema.Walk(n.schema, func(_ string, node *jsontree.Value) {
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
