package runtime_test

import (
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func TestRemoteResultIsNotHeldToItsSchemaAfterRedaction(t *testing.T) {
	tool := returning("t", blocksOf("", `{"type":"text","text":"with key-of-ann"}`))
	tool.Remote, tool.InputSchema, tool.OutputSchema = true, []byte(centsSchema), []byte(`{"type":"object"}`)
	narrowed := tool.WithPrepare(edit(func(s *runtime.Spec) { s.Param("cents").Maximum(5) }))
	for _, tool := range []runtime.Tool{tool, narrowed} {
		newRig(t).with(tool).as(withKey("key-of-ann")).gives("t", `{}`, `"with [redacted]"`)
	}
}
