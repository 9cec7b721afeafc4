package toolsearch

import (
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
)

// A field is a part of a definition that is searched.
type field int

const (
	nameField  field = iota
	labelField       // the title and the tags
	descriptionField
	parameterField // the parameters' names, descriptions and listed values
	fieldCount
)

// fieldWeights has how many words of a description one word of each field counts as.
var fieldWeights = [fieldCount]float64{nameField: 3, labelField: 2, descriptionField: 1, parameterField: 0.5}

func fieldTexts(def *runtime.Definition) [fieldCount]string {
	return [fieldCount]string{
		nameField:        def.Name,
		labelField:       def.Title + " " + strings.Join(def.Tags, " "),
		descriptionField: def.Description,
		parameterField:   parameterText(def.InputSchema),
	}
}

// parameterText returns the words of a schema that its author chose, without JSON Schema's own.
func parameterText(inputSchema []byte) string {
	root, err := jsontree.Parse(string(inputSchema))
	if err != nil {
		return "" // a registry holds only valid schemas
	}
	var texts []string
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		for _, property := range node.Get("properties").Entries() {
			texts = append(texts, property.Key)
		}
		texts = append(texts, node.Get("description").Str(), node.Get("const").Str())
		texts = append(texts, node.Get("enum").Strings()...)
	})
	return strings.Join(texts, " ")
}
