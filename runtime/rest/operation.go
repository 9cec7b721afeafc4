package rest

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// openAPI30 is the dialect of JSON Schema that OpenAPI 3.0 has. watsonx cannot follow a recursive reference, so none is left.
var openAPI30 = &translate.Target{
	Keeps: translate.Keywords{
		"items":           func(operand *jsontree.Value) bool { return !operand.Is(jsontree.Array) },
		"contentEncoding": translate.Among("base64"),
	}.With(
		"type", "properties", "required", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "enum",
		"title", "deprecated", "default", "examples", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", "format", "minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties",
	),
	Refuses: func(_, node *jsontree.Value, keyword jsontree.Member) bool {
		return keyword.Key == "contentEncoding" && node.Get("format") != nil // base64 is written as a format
	},
	References: translate.Inlined, MaxInlined: 5000, RequiresItems: true, OpenAPI30: true,
}

// An operation is a tool as the OpenAPI document and the watsonx specs have it.
type operation struct {
	runtime.Definition
	id            string
	input, output *jsontree.Value
	examples      []*jsontree.Value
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
		ops[i] = operation{Definition: def, input: openAPI30.Translate(input).Schema, output: openAPI30.Translate(output).Schema}
		for n, text := range def.Examples {
			example, err := jsontree.Parse(string(text))
			if err != nil {
				return nil, fmt.Errorf("%s: example %d: %w", def.Name, n+1, err)
			}
			ops[i].examples = append(ops[i].examples, example)
		}
	}
	assignIDs(ops)
	return ops, nil
}

// watsonx turns each match in an operationId into one underscore.
var separators = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// assignIDs gives each operation an id that watsonx leaves as it is and that no
// other has. A name that is such an id already is kept.
func assignIDs(ops []operation) {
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
