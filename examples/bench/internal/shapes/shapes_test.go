package shapes

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

func TestASeedDecidesEverything(t *testing.T) {
	source := func(seed uint64) []byte {
		text, err := Source(seed)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	first := source(3)
	if !bytes.Equal(first, source(3)) || !reflect.DeepEqual(Tools(3)[11].Cases, Tools(3)[11].Cases) {
		t.Error("one seed gave two sets of tools")
	}
	if reflect.DeepEqual(Tools(3)[0].Cases, Tools(4)[0].Cases) {
		t.Error("two seeds gave the same cases")
	}
}

func TestEveryTextIsJSON(t *testing.T) {
	for _, tool := range Tools(5) {
		for _, c := range tool.Cases {
			for _, text := range slices.Concat(c.Args, c.Mistakes, []string{c.Result}) {
				if !json.Valid([]byte(text)) {
					t.Fatalf("%s %s: not JSON: %.300s", tool.Name, c.Size, text)
				}
			}
		}
	}
}

func TestEachStyleComesUpOnce(t *testing.T) {
	if got, want := len(styles()), 3*len(bulks); got != want {
		t.Errorf("%d styles for %d cases", got, want)
	}
}
