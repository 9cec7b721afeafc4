package loader

import (
	"go/types"

	"github.com/toolgen/toolgen/gen/internal/model"
)

// A handler that was written for the official MCP SDK can be a tool as it is.

const mcpSDK = "github.com/modelcontextprotocol/go-sdk/mcp"

// isIgnoredRequest reports whether v is the SDK's request, and has no name by which it could be read.
func isIgnoredRequest(v *types.Var) bool {
	return isPointerTo(v.Type(), mcpSDK+".ServerRequest") && (v.Name() == "_" || v.Name() == "")
}

func isBlocks(v *types.Var) bool { return qualifiedName(pointee(v.Type())) == mcpSDK+".CallToolResult" }

// loadBlocks takes the first of a function's results as its content blocks, and returns the others.
func (l *loader) loadBlocks(fn *function, vars []*types.Var) (rest []*types.Var) {
	// The underscores keep the name apart from those of the other results. Generated code drops them.
	fn.Blocks = &model.Blocks{Result: &model.Result{Name: "_blocks_"}, ByValue: !isPointer(vars[0].Type())}
	fn.Results = append(fn.Results, fn.Blocks.Result)
	rest = vars[1:]
	if len(rest) == 0 && fn.OutputFile != nil {
		// The file describes the structured content, of which the types say nothing.
		fn.Output = &model.Value{Type: &model.Type{Kind: model.Any}, Label: "the result of " + fn.Func, Pos: l.resultsPos(fn)}
	}
	if len(rest) == 0 {
		for _, ln := range withVerb(fn.lines, "result") {
			message := fn.Func + " returns a CallToolResult, which is passed on as it is; describe it with outputSchema=FILE"
			l.recordMiss(newPath("", ln.start), message, nil)
		}
	}
	return rest
}
