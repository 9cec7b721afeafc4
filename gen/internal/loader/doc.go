// Package loader builds the model of a type-checked package. It is the only part of the generator
// that reads go/types. Package derive then makes schemas of the model, and package emit code.
//
// # From a parameter to the model
//
// [Load] finds each function with a //toolgen:tool line (tool.go), and each method that a
// //toolgen:expose line names (expose.go). buildTool then takes these steps:
//
//  1. readOptions (options.go) reads the tool's own line.
//  2. loadParameters (parameters.go) makes each parameter a [model.Field] of the tool's Input.
//     typeOf gives it its type. readSettings and applySettings (settings.go) give it the keywords of its
//     //toolgen:param lines. A line that starts with a path, and only= and omit=, edit a copy of the type
//     (paths.go, edits.go). A lone struct parameter is flattened: its fields become Input's.
//  3. loadResults (results.go) does the same for Output. It drops what may hold a token (http.go), but
//     keeps the paging fields of a list (listpages.go).
//  4. readComments (doccomment.go) has package docparse split the doc comment, and sets each field's Doc
//     and DocDefault from its entry. comments.go reads the comments of other declarations.
//  5. checkSupported (unsupported.go) reports the types that have no JSON form.
//
// Keywords stay as they were written. Package derive checks them against the type.
//
// # Types
//
// typeOf (types.go) models a Go type, once for arguments and once for results. A function called fill…
// completes the [model.Type] that it is given. fillNamed (named.go) chooses among the forms of a named
// type: as.go, known.go, protobuf.go, unions.go and enums.go. overrules.go finds the //toolgen:type
// lines that name a type from afar.
//
// A struct's fields are found as encoding/json finds them (structfields.go). loadField (structs.go) then
// reads, in this order, a field's comment, its tags (tags.go, invopop.go, validator*.go), its Kubernetes
// markers (markers.go) and its //toolgen:field lines.
//
// # Whose source it is
//
// A package is foreign (foreign.go) if another module has it and it has no directive. What is inferred from
// it never refuses valid data, and package summary cuts its comments short. A declaration is borrowed if
// the user cannot edit it, because it is generated or in another module. A mistake in it is reported at the
// user's tool. source.go finds the syntax of any declaration.
package loader
