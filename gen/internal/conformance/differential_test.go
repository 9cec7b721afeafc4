package conformance

import (
	"encoding/json"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen/internal/conformance/oracle"
	"github.com/toolgen/toolgen/gen/internal/emit"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
)

var (
	seed      = flag.Uint64("seed", 1, "of the first random program")
	programs  = flag.Int("programs", 3, "how many random programs to compile")
	instances = flag.Int("instances", 12000, "how many arguments to try, over all programs")
)

func TestDifferential(t *testing.T) {
	m := newModule(t, "")
	var imports, cases strings.Builder
	for n := *seed; n < *seed+uint64(*programs); n++ {
		p := newProgram(n)
		m.write(fmt.Sprintf("p%d/tools.go", n), p.source(n))
		m.write(fmt.Sprintf("p%d/twin/twin.go", n), p.twin())
		fmt.Fprintf(&imports, "import \"%s/p%d\"\n", scratchPath, n)
		fmt.Fprintf(&cases, "p%d.Subjects(),", n)
	}
	for _, p := range m.generate() {
		for _, d := range p.Diagnostics {
			if !d.Warning {
				t.Error(d)
			}
		}
	}
	writeSchemaTools(m, *seed)
	m.write("main.go", fmt.Sprintf(differentialMain, &imports, &cases, *seed, *instances))
	m.copyTestdata("samerules.go")

	var report oracle.Report
	check(t, json.Unmarshal(m.run(), &report))
	for _, text := range report.Disagreements {
		t.Error(text)
	}
	t.Log(strconv.Itoa(report.Instances), "instances:", report.Outcomes)
	// A run that only ever refused, or only ever accepted, would prove little.
	for outcome, percent := range map[oracle.Outcome]int{oracle.Accepted: 20, oracle.Repaired: 2, oracle.Refused: 15, oracle.Cached: 10} {
		if 100*report.Outcomes[outcome] < percent*report.Instances {
			t.Errorf("under %d%% of instances were %s", percent, outcome)
		}
	}
}

// writeSchemaTools writes a package whose tools have random schemas, with the conditions that no Go type gives rise to.
func writeSchemaTools(m module, seed uint64) {
	set := &model.Set{}
	for i := range uint64(60) {
		set.Tools = append(set.Tools, &model.Tool{
			Name: fmt.Sprint("schema", i), Func: "Take", Input: &model.Value{Type: &model.Type{Kind: model.Struct}},
			InputSchema: jsontree.MustParse(string(oracle.RandomSchema(seed+i, true))),
		})
	}
	source, err := emit.File(&model.Package{Name: "schemas", Path: scratchPath + "/schemas", Sets: []*model.Set{set}}, "Tools")
	check(m.t, err)
	m.write("schemas/tools_gen.go", string(source))
	m.write("schemas/take.go", "package schemas\nfunc Take() {}\n")
}

const differentialMain = `package main

import (
	"encoding/json"
	"os"
	"slices"

	"` + project + `/gen/internal/conformance/oracle"
	"` + scratchPath + `/schemas"
)

%s
func main() {
	subjects := slices.Concat(%s)
	report := oracle.Explore(%d, %d, subjects)
	tools := schemas.Tools()
	for _, s := range subjects {
		tools = append(tools, s.Tool)
	}
	report.Disagreements = append(report.Disagreements, compareRules(tools, false)...)
	json.NewEncoder(os.Stdout).Encode(report)
}
`
