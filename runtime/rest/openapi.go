package rest

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

const problemSchema = `{
	"type": "object",
	"description": "Problem details, as in RFC 9457.",
	"properties": {
		"title": {"type": "string"},
		"status": {"type": "integer"},
		"detail": {"type": "string", "description": "What went wrong, worded for a model."},
		"code": {"type": "string", "description": "The kind of failure, such as invalid_arguments."},
		"problems": {"type": "array", "items": {
			"type": "object",
			"properties": {
				"path": {"type": "string", "description": "A JSON pointer into the arguments."},
				"message": {"type": "string"}
			},
			"required": ["path", "message"]
		}},
		"capped": {"type": "boolean", "description": "There may be more problems than these."}
	},
	"required": ["title", "status", "detail", "code"]
}`

type failure struct{ status, description string }

// Each status is spelled out, since watsonx cannot read "default" or "4XX".
var failures = []failure{
	{"400", "The arguments are invalid. The tool did not run."},
	{"401", "The request has no valid credentials."},
	{"403", "The call is not allowed, or was not approved."},
	{"404", "There is no such tool for this caller."},
	{"413", "The body is too large."},
	{"422", "The tool returned an error."},
	{"500", "The tool failed unexpectedly, or it ran and its result is invalid. Read detail before any retry."},
	{"503", "A service that the call needs is unavailable, or the call was canceled. Read detail before any retry."},
	{"504", "The tool timed out, and may have taken effect."},
}

// OpenAPI returns an OpenAPI 3.0 document, in JSON, of the calls that a
// [Handler] serves for defs. It meets the import rules of watsonx Orchestrate.
//
// What 3.0 cannot state is put into a description, and a call must still meet it.
// A recursive type is spelled out once, and is any object from there on.
func OpenAPI(defs []runtime.Definition, info Info) ([]byte, error) {
	server, err := info.server()
	if err != nil {
		return nil, err
	}
	ops, err := operations(defs)
	if err != nil {
		return nil, err
	}
	paths, schemas := jsontree.NewObject(), jsontree.NewObject()
	for _, op := range ops {
		add(paths, op.path(), object("post", op.openAPI()))
		add(schemas, op.id+"_input", op.input)
		add(schemas, op.id+"_output", op.output)
	}
	if slices.ContainsFunc(ops, func(op operation) bool { return op.Confirm }) {
		add(paths, pendingPath+"{id}", object("get", outcomeOpenAPI(ops)))
		add(schemas, "Pending", jsontree.MustParse(acceptedSchema))
	}
	add(schemas, "Problem", jsontree.MustParse(problemSchema))
	components := object("schemas", schemas)
	about := texts("title", cmp.Or(info.Title, "Tools"), "version", cmp.Or(info.Version, "1.0.0"), "description", info.Description)
	doc := texts("openapi", "3.0.3").
		Set("info", about).
		Set("servers", jsontree.NewArray(texts("url", server)))
	if schemes := info.schemes(); len(schemes.Members) > 0 {
		choices := jsontree.NewArray()
		for _, scheme := range schemes.Members {
			choices.Items = append(choices.Items, object(scheme.Key, jsontree.NewArray()))
		}
		doc.Set("security", choices)
		components.Set("securitySchemes", schemes)
	}
	return indented(doc.Set("paths", paths).Set("components", components))
}

func (op *operation) openAPI() *jsontree.Value {
	// watsonx takes the output schema's description from the response's.
	success := texts("description", cmp.Or(op.output.Get("description").Str(), "The tool's result.")).
		Set("content", content("application/json", op.id+"_output"))
	responses := object("200", success)
	addFailures(responses)
	if op.Confirm {
		add(responses, "202", acceptedResponse("The call waits for approval, and has not run. Do not send it again."))
	}
	// watsonx lets a tool write only if its action starts with create, update or delete.
	action := "update"
	if op.ReadOnly {
		action = "retrieve"
	}
	body := content("application/json", op.id+"_input")
	if len(op.examples) > 0 {
		examples := jsontree.NewObject()
		for i, example := range op.examples {
			add(examples, "example"+strconv.Itoa(i+1), object("value", example))
		}
		body.Get("application/json").Set("examples", examples)
	}
	post := texts("operationId", op.id, "summary", op.Title, "description", op.Description)
	if len(op.Tags) > 0 {
		post.Set("tags", jsontree.NewStrings(op.Tags...))
	}
	return post.
		Set("x-ibm-operation", texts("action", action)).
		Set("requestBody", object("required", jsontree.NewBool(true)).Set("content", body)).
		Set("responses", responses)
}

func addFailures(responses *jsontree.Value) {
	for _, f := range failures {
		add(responses, f.status, texts("description", f.description).Set("content", content(web.ProblemType, "Problem")))
	}
}

func content(mediaType, component string) *jsontree.Value {
	return object(mediaType, object("schema", texts("$ref", "#/components/schemas/"+component)))
}
