package table

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestPublishReplacesOnlyItsOwnTable(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	const other = "<!-- table: other -->\nkept\n<!-- end -->\n"
	if err := os.WriteFile(page, []byte("Intro\n<!-- table: speed -->\nold\n<!-- end -->\n"+other), 0o600); err != nil {
		t.Fatal(err)
	}
	speed := Table{Name: "speed", Header: []string{"row", "time", "ratio"}, Note: "A note."}
	speed.Add("one", Duration(1234*time.Nanosecond), Target{AtLeast: 2}.Show(1.994))
	speed.Add("two", Duration(45*time.Millisecond), Target{AtMost: 200}.Show(123.4))
	speed.Add("three")
	if err := Publish(io.Discard, page, speed, Table{Name: "other"}); err != nil {
		t.Fatal(err)
	}
	const want = `Intro
<!-- table: speed -->

| row   |    time |     ratio |
| ----- | ------: | --------: |
| one   | 1.23 µs | **1.99×** |
| two   | 45.0 ms |      123× |
| three |         |           |

A note.

<!-- end -->
` + other
	if got, err := os.ReadFile(page); err != nil || string(got) != want {
		t.Errorf("got %v and:\n%s", err, got)
	}

	if err := os.WriteFile(page, []byte("<!-- table: speed -->\nprose\n"+other), 0o600); err != nil {
		t.Fatal(err)
	}
	if Publish(io.Discard, page, speed) == nil {
		t.Error("a table with no end took the text up to the end of the next")
	}
}
