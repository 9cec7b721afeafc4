package subprocess_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/subprocess"
)

func TestOutput(t *testing.T) {
	runner := subprocess.Runner{Dir: t.TempDir()}.With("GOOS=plan9")
	if got, err := runner.Output(t.Context(), "go", "env", "GOOS"); got != "plan9" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := runner.Output(t.Context(), "go", "nonsense")
	if err == nil || !strings.HasPrefix(err.Error(), "go nonsense: ") || !strings.Contains(err.Error(), "unknown command") {
		t.Errorf("the error lacks the command or what it printed: %v", err)
	}
}
