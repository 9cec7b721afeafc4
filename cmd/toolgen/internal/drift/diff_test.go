package drift_test

import (
	"testing"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/drift"
	"github.com/toolgen/toolgen/gen"
)

func TestDiff(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a\nb\n", "a\nb\n", ""},
		{"", "a\nb\n", "@@ -0,0 +1,2 @@\n+a\n+b\n"},
		{"a\n", "", "@@ -1,1 +0,0 @@\n-a\n"},
		{"a\nb\nc\nd\n", "a\nB\nC\nd\n", "@@ -1,4 +1,4 @@\n a\n-b\n-c\n+B\n+C\n d\n"},
		{"1\n2\n3\n4\n5\n6\n7\n8\n9\n", "0\n1\n2\n3\n4\n5\n6\n7\n8\n", "@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n@@ -6,4 +7,3 @@\n 6\n 7\n 8\n-9\n"},
	} {
		if got := drift.Diff(gen.Change{Old: []byte(c.before), New: []byte(c.after)}); got != c.want {
			t.Errorf("from %q to %q:\n%s\nwant:\n%s", c.before, c.after, got, c.want)
		}
	}
}
