package export

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// WriteEach writes each of an array of watsonx tool specs to dir, as NAME.json.
// The kit reads one spec from a file.
func WriteEach(dir string, array []byte) error {
	specs, err := jsontree.Parse(string(array))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, spec := range specs.Items {
		var text bytes.Buffer
		if err := json.Indent(&text, append(spec.Append(nil), '\n'), "", "  "); err != nil {
			return err
		}
		path := filepath.Join(dir, spec.Get("name").Str()+".json")
		if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
			return err
		}
	}
	return nil
}
