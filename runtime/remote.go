package runtime

import (
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// compileRemote compiles a [Tool.Remote], edited or not, whose input schema is shown as input.
// Only a hook's defaults are filled in: to its server a value that is left out may mean "as it is",
// whatever default its schema shows. Its results are held to nothing.
func compileRemote(shown listing, input *jsontree.Value) *compiledTool {
	declared, _ := shown.entry.unedited.schemas()
	enforced := input.Clone()
	dropDeclaredDefaults(declared, declared, enforced)
	t := newCompiledTool(shown, schema.CompileAll(enforced), schema.Compiled{Rule: schema.Anything})
	t.checksResult = false
	return t
}

// remoteMeaning stands for what a [Tool.Remote]'s server says that a call does. That server applies
// its own defaults and may change its tool at any time, so an approval holds only while this is the same.
func (e *toolEntry) remoteMeaning() string { return digest(e.Description, e.declared.inputText) }

// isOutdated reports whether a [Tool.Remote] has been replaced by one that means something else.
// Its function would then reach the server's new tool.
func (e *toolEntry) isOutdated() bool {
	now := e.registry.Catalog().byName[e.Name]
	return now != nil && now.remoteMeaning() != e.remoteMeaning()
}

// dropDeclaredDefaults takes out of edited the defaults that declared, a part of root, has in the same places.
func dropDeclaredDefaults(root, declared, edited *jsontree.Value) {
	if declared.Get("$ref") != nil && edited.Get("$ref") == nil {
		declared = schema.Unroll(root, declared.Clone()) // as the edit did
	}
	if value := declared.Get("default"); value != nil && value.Equal(edited.Get("default")) {
		edited.Delete("default")
	}
	counterparts := map[string]*jsontree.Value{}
	for sub := range schema.Subschemas(declared) {
		counterparts[sub.Path()] = sub.Node
	}
	for sub := range schema.Subschemas(edited) {
		if counterpart := counterparts[sub.Path()]; counterpart != nil {
			dropDeclaredDefaults(root, counterpart, sub.Node)
		}
	}
}
