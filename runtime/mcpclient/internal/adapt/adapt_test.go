package adapt_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime/mcpclient/internal/adapt"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func passes(t *testing.T, adapted []byte, value string) bool {
	t.Helper()
	root, err := engine.ParseSchema(string(adapted))
	if err != nil {
		t.Fatalf("%s: %v", adapted, err)
	}
	return engine.Check(value, schema.Compile(root), &engine.Options{MaxDepth: 128, MaxProblems: 1}) == nil
}

// Each file of the archive is a server's schema on one line, and then calls that must pass (+) and fail (-).
// The adapted schema (=) and what is left to the server (!) follow, and are rewritten by -update.
func TestInput(t *testing.T) {
	const path = "testdata/schemas.txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range archive.Files {
		lines := strings.Split(strings.TrimSpace(string(file.Data)), "\n")
		adapted := adapt.Input(jsontree.MustParse(lines[0]), false)
		got := lines[0] + "\n"
		for _, line := range lines[1:] {
			if line[0] != '+' && line[0] != '-' {
				continue
			}
			got += line + "\n"
			if passes(t, adapted.JSON, line[2:]) != (line[0] == '+') {
				t.Errorf("%s: %s does not hold for %s", file.Name, line, adapted.JSON)
			}
		}
		got += fmt.Sprintf("= %s\n", adapted.JSON)
		for _, left := range adapted.Left {
			got += "! " + left + "\n"
		}
		if diff := cmp.Diff(string(file.Data), got); diff != "" && !*update {
			t.Errorf("%s:\n%s", file.Name, diff)
		}
		archive.Files[i].Data = []byte(got)
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLimits(t *testing.T) {
	var wide strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&wide, `"p%d":{"type":"integer"},`, i)
	}
	deep := strings.Repeat(`{"type":"object","properties":{"a":`, 200) + `{"type":"integer"}` + strings.Repeat("}}", 200)
	for name, c := range map[string]struct{ schema, call, left string }{
		"wide":    {`{"properties":{` + wide.String() + `"z":{}}}`, `{"p1":"text"}`, "more than 20000 schemas"},
		"deep":    {deep, strings.Repeat(`{"a":`, 100) + "1" + strings.Repeat("}", 100), "nested too deeply"},
		"pattern": {`{"properties":{"a":{"pattern":"` + strings.Repeat("a", 5000) + `"}}}`, `{"a":"b"}`, "/properties/a/pattern"},
	} {
		adapted := adapt.Input(jsontree.MustParse(c.schema), false)
		if !passes(t, adapted.JSON, c.call) || !strings.Contains(strings.Join(adapted.Left, "\n"), c.left) {
			t.Errorf("%s: left to the server: %q", name, adapted.Left)
		}
	}
	wordy := adapt.Input(jsontree.MustParse(`{"description":"`+strings.Repeat("é", 1<<20)+`"}`), false)
	if len(wordy.JSON) > adapt.MaxText+100 || !json.Valid(wordy.JSON) {
		t.Errorf("a long description left %d bytes", len(wordy.JSON))
	}
}

// Any operand for any keyword gives a valid schema, without the last resort of dropping all checks.
func TestNonsenseIsMendedInPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keywords := []string{"nullable", "$id", "id", "$schema", "$anchor", "readOnly", "x-toolgen-removed", "properties", "properties"}
	for _, k := range schema.Vocabulary {
		keywords = append(keywords, k.Name)
	}
	leaves := strings.Fields(`null true false 0 -1 2 1.5 1e400 "" "a" "String" "array" "object" "#" "#/properties/a" "#/$defs/a" "(?=a)" [] ["a","a"] {}`)
	var value func(depth int, keys []string) *jsontree.Value
	value = func(depth int, keys []string) *jsontree.Value {
		switch kind := random.IntN(8); {
		case depth == 0 || depth < 4 && kind < 3:
			return jsontree.MustParse(leaves[random.IntN(len(leaves))])
		case depth < 4 && kind == 3:
			return jsontree.NewArray(value(depth-1, keywords), value(depth-1, keywords))
		}
		node := jsontree.NewObject()
		for range 1 + random.IntN(5) {
			key, inner := keys[random.IntN(len(keys))], keywords
			if k := schema.Find(key); k != nil && k.Takes == schema.TakesSchemaMap {
				inner = []string{"a", "b", "(?!a)"}
			}
			node.Set(key, value(depth-1, inner))
		}
		return node
	}
	for range 2000 {
		source := value(4, keywords)
		source.Delete("type")
		before := source.String()
		adapted := adapt.Input(source, false)
		passes(t, adapted.JSON, `{"a":[1],"b":{"a":"x"}}`)
		if left := strings.Join(adapted.Left, "\n"); strings.HasPrefix(left, "the whole schema") && !strings.Contains(left, "the root must") {
			t.Fatalf("%s\n%s", source, left)
		}
		if source.String() != before {
			t.Fatalf("the server's schema was changed: %s", before)
		}
	}
}
