package playground

import (
	"context"
	"net/http"

	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// A pageTool is a definition for the page. Its schema and its examples are JSON as
// text, since a browser's parser rounds large numbers and reorders keys that are digits.
type pageTool struct {
	Name          string   `json:"name"`
	Title         string   `json:"title"`
	Description   string   `json:"description"`
	InputSchema   string   `json:"inputSchema"`
	Rules         []rule   `json:"rules"`
	Examples      []string `json:"examples"`
	Tags          []string `json:"tags"`
	Tokens        int      `json:"tokens"`   // an estimate of what a model reads of the definition
	ReadOnly      bool     `json:"readOnly"` // by the application's own word
	Confirm       bool     `json:"confirm"`
	DynamicInputs []string `json:"dynamicInputs"`

	Annotations runtime.Annotations `json:"annotations"`
}

func newPageTool(def runtime.Definition) pageTool {
	examples := make([]string, len(def.Examples))
	for i, example := range def.Examples {
		examples[i] = string(example)
	}
	return pageTool{
		Name:          def.Name,
		Title:         def.Title,
		Description:   def.Description,
		InputSchema:   string(def.InputSchema),
		Rules:         rulesOf(def.InputSchema),
		Examples:      examples,
		Tags:          append([]string{}, def.Tags...),
		Tokens:        tokens.Definition(def.Name, def.Description, def.InputSchema, def.Examples...),
		ReadOnly:      def.ReadOnly,
		Annotations:   def.Annotations,
		Confirm:       def.Confirm,
		DynamicInputs: def.DynamicInputs,
	}
}

func (h *handler) tools(ctx context.Context, w http.ResponseWriter, _ *request) error {
	defs, err := h.reg.Definitions(ctx)
	if err != nil {
		return err
	}
	tools := make([]pageTool, len(defs))
	for i, def := range defs {
		tools[i] = newPageTool(def)
	}
	current, err := h.currentStatus(ctx)
	if err != nil {
		return err
	}
	return web.WriteValue(w, struct {
		Tools  []pageTool `json:"tools"`
		Status status     `json:"status"`
	}{tools, current})
}
