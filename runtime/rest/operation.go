package rest

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
)

// An operation is a tool as both documents have it, with schemas in OpenAPI 3.0's dialect.
type operation struct {
	runtime.Definition
	id            string
	input, output *jsontree.Value
}

func (op *operation) path() string { return toolsPath + "/" + op.Name }

func operations(defs []runtime.Definition) ([]operation, error) {
	ops, seen := make([]operation, len(defs)), map[string]bool{}
	for i, def := range defs {
		if !schema.ValidToolName(def.Name) || seen[def.Name] {
			return nil, fmt.Errorf("the tool name %q is repeated or does not match %s", def.Name, schema.ToolNamePattern)
		}
		seen[def.Name] = true
		input, err := jsontree.Parse(cmp.Or(string(def.InputSchema), `{"type":"object","properties":{}}`))
		if err != nil {
			return nil, fmt.Errorf("%s: input schema: %w", def.Name, err)
		}
		output, err := jsontree.Parse(cmp.Or(string(def.OutputSchema), "{}"))
		if err != nil {
			return nil, fmt.Errorf("%s: output schema: %w", def.Name, err)
		}
		def.Description = cmp.Or(def.Description, def.Title, def.Name)
		ops[i] = operation{Definition: def, input: translate(input), output: translate(output)}
	}
	identify(ops)
	return ops, nil
}

// watsonx turns each match in an operationId into one underscore.
var separators = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// identify gives each operation an id that watsonx leaves as it is and that no
// other has. A name that is such an id already is kept.
func identify(ops []operation) {
	taken := map[string]bool{}
	for i, op := range ops {
		if separators.ReplaceAllString(op.Name, "_") == op.Name {
			ops[i].id, taken[op.Name] = op.Name, true
		}
	}
	for i, op := range ops {
		if op.id != "" {
			continue
		}
		id := separators.ReplaceAllString(op.Name, "_")
		for n := 2; taken[id]; n++ {
			id = separators.ReplaceAllString(op.Name+"_"+strconv.Itoa(n), "_")
		}
		ops[i].id, taken[id] = id, true
	}
}
