package rest

import (
	"cmp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/wording"
	"github.com/toolgen/toolgen/runtime"
)

const (
	// The argument that watsonx sends, as it is, for a request's body.
	bodyArgument  = "__requestBody__"
	dynamicSchema = "x-ibm-dynamic-schema"
	dynamicField  = "x-ibm-dynamic-field"
)

// Watsonx returns a JSON array of watsonx Orchestrate tool specs, each bound to
// the call that a [Handler] serves. They have the shape that watsonx gives an
// imported [OpenAPI] document, in which a tool's parameters lie under
// "__requestBody__", and they mark each dynamic field.
func Watsonx(defs []runtime.Definition, info Info) ([]byte, error) {
	server, err := info.server()
	if err != nil {
		return nil, err
	}
	ops, err := operations(defs)
	if err != nil {
		return nil, err
	}
	security := jsontree.NewArray()
	for _, scheme := range info.schemes().Members {
		security.Items = append(security.Items, scheme.Value)
	}
	specs := jsontree.NewArray()
	for _, op := range ops {
		binding := texts("http_method", "POST", "http_path", op.path()).
			Set("servers", jsontree.NewStrings(server)).
			Set("security", security)
		specs.Items = append(specs.Items, op.watsonx().Set("binding", object("openapi", binding)))
	}
	return indented(specs)
}

func (op *operation) watsonx() *jsontree.Value {
	permission := "read_write"
	if op.ReadOnly {
		permission = "read_only"
	}
	body := markDynamic(op.input, op.DynamicInputs).Set("in", jsontree.NewString("body"))
	input := texts("type", "object").
		Set("properties", object(bodyArgument, body)).
		Set("required", jsontree.NewStrings(bodyArgument))
	if mark := body.Get(dynamicSchema); mark != nil {
		input.Set(dynamicSchema, mark)
	}
	description := wording.WithExamples(op.Description, op.Examples)
	return texts("name", op.id, "display_name", cmp.Or(op.Title, op.Name), "description", description, "permission", permission).
		Set("input_schema", input).
		Set("output_schema", markDynamic(op.output, op.DynamicOutputs))
}

func markDynamic(root *jsontree.Value, names []string) *jsontree.Value {
	for _, name := range names {
		if field := root.Get("properties").Get(name); field != nil {
			field.Set(dynamicField, jsontree.NewBool(true))
			root.Set(dynamicSchema, jsontree.NewBool(true))
		}
	}
	return root
}
