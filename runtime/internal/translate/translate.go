package translate

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A Result is a translated schema.
type Result struct {
	Schema *jsontree.Value
	// RootNotes are the sentences that a [Target.PlainRoot] leaves for the tool's description.
	RootNotes []string
	// Refusal is the first reason why a [Target.Closed] cannot express the schema, or "".
	Refusal string

	// These two say how to turn a value of Schema into one of the original. Their keys are the schemas of properties.
	NullMeansAbsent map[*jsontree.Value]bool
	RealNames       map[*jsontree.Value]string
}

// A translator edits one schema in place, each subschema before those inside it.
type translator struct {
	*Target
	*Result
	references
	visited map[*jsontree.Value]bool
	loose   map[*jsontree.Value]bool // see looseInSource
	// conditionDepth is above 0 under keywords such as "if" and "not", which test a value and do not give its shape.
	conditionDepth int
}

// Translate edits root until the target takes it.
func (target *Target) Translate(root *jsontree.Value) *Result {
	t := &translator{
		Target:  target,
		Result:  &Result{Schema: root, NullMeansAbsent: map[*jsontree.Value]bool{}, RealNames: map[*jsontree.Value]string{}},
		visited: map[*jsontree.Value]bool{},
	}
	t.findReferences()
	t.inline(root)
	t.translate(root, "")
	if t.References == InPlace {
		t.translateTargets()
	} else {
		t.translateDefs()
	}
	return t.Result
}

// translate rewrites one subschema. path names the value that it describes, for a refusal.
func (t *translator) translate(node *jsontree.Value, path string) {
	if t.Keeps != nil {
		SpellOut(node)
		mergeAllOf(node)
	}
	if node.Kind != jsontree.Object || t.visited[node] {
		return
	}
	t.visited[node] = true
	if t.Loosen != nil {
		t.Loosen(node)
	}
	nullable := t.OpenAPI30 && t.takesNull(node)
	if t.OpenAPI30 {
		removeNull(node)
	}

	dropped := &dropped{types: schema.TypesOf(node)}
	t.simplify(node, dropped, path)
	if t.Closed {
		t.checkClosable(node, dropped, path)
	}
	t.dropRefused(node, dropped)
	if t.OpenAPI30 {
		writeOpenAPIKeywords(node, dropped)
	}
	if t.RequiresItems && hasType(node, schema.Array) && node.Get("items") == nil {
		node.Set("items", jsontree.NewObject())
	}
	t.translateSubschemas(node, path)
	t.translateProperties(node, path)
	t.describe(node, dropped)

	if t.OpenAPI30 {
		setNullable(node, nullable)
	}
	if t.SingleTypes {
		splitTypes(node)
	}
	t.isolateRef(node)
}

// simplify rewrites the keywords that combine node with other schemas.
func (t *translator) simplify(node *jsontree.Value, dropped *dropped, path string) {
	isPlainRoot := t.PlainRoot && node == t.Schema
	if t.Keeps != nil || isPlainRoot {
		dropped.takeExclusiveKeys(node)
	}
	if dropped.types&schema.Null == 0 {
		dropNotNull(node) // the type says as much
	}
	t.translateReference(node, dropped, path)
	if isPlainRoot && dropped.take(node, "anyOf", "oneOf", "allOf", "not", "enum", "const") {
		dropped.take(node, "unevaluatedProperties")
	}
	if t.PlainShapes {
		t.isolateUnion(node, dropped)
		inferType(node)
	}
	t.relaxOneOf(node, dropped)
}

// translateSubschemas translates what is below node, except for its properties.
func (t *translator) translateSubschemas(node *jsontree.Value, path string) {
	if t.DistinctFirstKeys {
		t.checkFirstKeys(node.Get("anyOf").Elements(), path)
	}
	for sub := range schema.Subschemas(node) {
		switch sub.Keyword.Name {
		case "properties":
		case "items":
			t.translate(sub.Node, path+"[]")
		case "additionalProperties":
			if sub.Node.Is(jsontree.Object) {
				t.translate(sub.Node, path+".*")
			}
		case "anyOf", "oneOf", "allOf", "prefixItems":
			t.translate(sub.Node, path)
		default:
			t.conditionDepth++
			t.translate(sub.Node, path)
			t.conditionDepth--
		}
	}
}

func (t *translator) translateProperties(node *jsontree.Value, path string) {
	required := map[string]bool{}
	for _, key := range node.Get("required").Strings() {
		required[key] = true
	}
	for _, m := range node.Get("properties").Entries() {
		inner := strings.TrimPrefix(path+"."+m.Key, ".")
		recursiveRefsBefore := t.recursiveRefs
		if t.RequiresAll && !required[m.Key] {
			t.translateOptional(m.Value, inner)
		} else {
			t.translate(m.Value, inner)
		}
		recurses := t.inRecursiveDef && t.recursiveRefs > recursiveRefsBefore
		if t.Recursion == OptionalRecursion && recurses && required[m.Key] {
			schema.Unrequire(node, m.Key)
			t.annotate(m.Value, "Required.")
		}
	}
	if t.Closed && hasType(node, schema.Object) {
		t.closeObject(node)
	}
	if t.PropertyNames != nil && t.conditionDepth == 0 {
		t.renameProperties(node)
	}
}

// hasType reports whether node's own "type" names one of types.
func hasType(node *jsontree.Value, types schema.Types) bool {
	return node.Get("type") != nil && schema.TypesOf(node)&types != 0
}

// SpellOut turns a boolean schema into the object that means the same.
func SpellOut(node *jsontree.Value) {
	switch {
	case node.IsFalse():
		*node = *jsontree.NewObject().Set("not", jsontree.NewObject())
	case node.Kind != jsontree.Object:
		*node = *jsontree.NewObject()
	}
}
