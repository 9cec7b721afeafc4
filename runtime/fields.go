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

	"github.com/toolgen/toolgen/internal/suggest"
)

const (
	maxUnknownTools = 20 // that one error names
	noFields        = `{"version": 1, "tools": {}}`
	watchInterval   = time.Second
)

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
	file, err := parseFields(data)
	if err != nil {
		return err
	}
	return r.change(func() error {
		var errs []error
		for _, m := range file.tools.Entries() {
			if r.entries[m.Key] == nil && len(errs) < maxUnknownTools {
				hint := suggest.Hint(m.Key, slices.Sorted(maps.Keys(r.entries)))
				errs = append(errs, file.errorAt(m.Offset, fmt.Errorf("%w%s", unknownTool(m.Key), hint)))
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
			if e.withDynamicFields.Swap(edited[i]) != edited[i] {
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
		if err := r.SetFields(data); err != nil {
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
		logged := "" // the same error is logged only once
		for {
			select {
			case <-ctx.Done():
				return
			case <-tick.C:
			}
			err := load()
			if err == nil {
				logged = ""
			} else if err.Error() != logged {
				logged = err.Error()
				r.Logger().ErrorContext(ctx, "dynamic fields were refused; the last good ones serve", "error", err)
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
