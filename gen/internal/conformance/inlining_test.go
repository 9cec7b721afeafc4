package conformance

import (
	"os/exec"
	"regexp"
	"testing"
)

// Generated code makes these calls for every value. One stops being inlined if it grows
// past the compiler's budget, or is missing from inlineHints in runtime/codec.
func TestGeneratedCodeInlinesTheEngine(t *testing.T) {
	decisions, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-m", "./kinds").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, decisions)
	}
	inlined := map[string]bool{}
	calls := regexp.MustCompile(`tools_gen\.go:[\d:]+ inlining call to engine\.([\w(*).]+)`)
	for _, match := range calls.FindAllSubmatch(decisions, -1) {
		inlined[string(match[1])] = true
	}
	for _, name := range []string{
		"(*Decoder).Array", "(*Decoder).Key", "Bool", "String", "EndSlice",
		"(*Encoder).Array", "(*Encoder).Item", "(*Encoder).EndArray", "(*Encoder).Object", "(*Encoder).EndObject",
		"(*Encoder).Null", "(*Encoder).entry", "WriteBool", "WriteString",
	} {
		if !inlined[name] {
			t.Errorf("engine.%s is not inlined into generated code", name)
		}
	}
}
