package gen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/gen"
)

// In these types LONG stands for a long comment.
const budgetTypes = `
type Order struct {
	// Who orders.
	Customer string   'json:"customer"'
	Lines    []Line   'json:"lines"' // What is ordered.
	ShipTo   *Address 'json:"ship_to"' // LONG
	Labels   map[string]Address 'json:"app.example/labels,omitempty"' // Short.
	Parent   *Order   'json:"parent"' // The order that this one continues.
	Payment  Payment  'json:"payment,omitempty"' // How it is paid.
}

type Line struct {
	SKU   string   'json:"sku"' // The product.
	Note  string   'json:"note,omitempty"' // LONG
	Maker *Address 'json:"maker"' // Who makes it.
}

type Address struct {
	Street string 'json:"street,omitempty"' // LONG
	City   string 'json:"city,omitempty"' // The city.
}

//toolgen:union discriminator=kind
type Payment interface{ payment() }

type Card struct {
	Number string 'json:"number"' // Its number.
	Terms  string 'json:"terms,omitempty"' // LONG
}

type Cash struct {
	Terms string 'json:"terms,omitempty"' // LONG
}

func (Card) payment() {}
func (Cash) payment() {}

type Client struct{}

// Place places an order.
func (Client) Place(order Order) {}
`

// loadTools writes a package with the declarations and budgetTypes, and loads it.
func loadTools(t *testing.T, declarations string) *gen.Package {
	t.Helper()
	long := strings.Repeat("This sentence goes on for a while. ", 15)
	source := "package p\n" + declarations + strings.NewReplacer("'", "`", "LONG", long).Replace(budgetTypes)
	dir := t.TempDir()
	for name, text := range map[string]string{"p.go": source, "go.mod": "module example.com/p\n\ngo 1.26\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	pkgs, err := gen.Load(t.Context(), gen.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	if diags := pkgs[0].Diagnostics; len(diags) > 0 {
		t.Fatalf("%v in\n%s", diags, declarations)
	}
	return pkgs[0]
}

// A budgetCase is the source of one tool, in which NAME stands for a name and LINES for its only= lines.
type budgetCase struct {
	source string
	// earlier stands at LINES until the suggested lines replace it.
	earlier string
	// kept must stay in the schema, and gone must not come back.
	kept, gone string
}

func (c budgetCase) declare(name, lines string) string {
	if lines != "" {
		lines += "\n"
	}
	return strings.NewReplacer("NAME", name, "LINES\n", lines).Replace(c.source) + "\n"
}

const functionHead = "// It does it.\n//\n//toolgen:tool\n"

var budgetCases = map[string]budgetCase{
	"flattened": {source: functionHead + "LINES\nfunc NAME(o Order) {}", kept: `"sku"`},
	"several parameters": {
		source: functionHead + "LINES\nfunc NAME(\nfirst Order, // One.\nshipTo []*Address, // Two.\nn int, // Three.\n) {}",
		kept:   `"customer"`,
	},
	"a union":     {source: functionHead + "LINES\nfunc NAME(\np Payment, // How.\n) {}", kept: `"number"`},
	"marked path": {source: functionHead + "//toolgen:param o.ship_to.city minLength=2\nLINES\nfunc NAME(o Order) {}", kept: `"minLength":2`},
	"exposed":     {source: "type TNAME struct {\n//toolgen:expose Place name=NAME\nLINES\nC Client\n}", kept: `"sku"`},
	"already trimmed": {
		source:  functionHead + "LINES\nfunc NAME(o Order) {}",
		earlier: "//toolgen:param o omit=parent,lines.maker", kept: `"sku"`, gone: `"maker"`,
	},
}

var onlyLine = regexp.MustCompile(`//toolgen:param \w+ only=\S+`)

func TestSuggestedLinesBringADefinitionWithinItsBudget(t *testing.T) {
	for name, c := range budgetCases {
		t.Run(name, func(t *testing.T) {
			whole := loadTools(t, c.declare("do100", c.earlier))
			size := whole.Tools[0].Tokens()
			if diags := whole.CheckBudget(gen.Budget{Tokens: size}); diags != nil {
				t.Errorf("a definition of just the budget gives %v", diags)
			}
			// Required fields alone take more than this.
			if message := whole.CheckBudget(gen.Budget{Tokens: 20})[0].Message; !strings.HasSuffix(message, "shorten its text or split it") {
				t.Errorf("the advice is %q", message)
			}

			// The advice for each budget is pasted into a tool of its own.
			var limits []int
			var pasted strings.Builder
			for limit := size - 1; limit >= 300; limit -= 40 {
				message := whole.CheckBudget(gen.Budget{Tokens: limit})[0].Message
				lines := onlyLine.FindAllString(message, -1)
				if lines == nil || strings.Contains(message, "in place of") != (c.earlier != "") {
					t.Fatalf("the advice is %q", message)
				}
				pasted.WriteString(c.declare(fmt.Sprint("do", 100+len(limits)), strings.Join(lines, "\n")))
				limits = append(limits, limit)
			}
			tools := loadTools(t, pasted.String()).Tools
			if len(tools) == 0 || len(tools) != len(limits) {
				t.Fatalf("%d tools for %d budgets", len(tools), len(limits))
			}
			for i, tool := range tools {
				schema := string(tool.InputSchema)
				if tool.Tokens() > limits[i] || !strings.Contains(schema, c.kept) || c.gone != "" && strings.Contains(schema, c.gone) {
					t.Errorf("with a budget of %d, %s has %d tokens: %s", limits[i], tool.Name, tool.Tokens(), schema)
				}
			}
		})
	}
}

func TestExamplesCountTowardTheBudget(t *testing.T) {
	example := `//toolgen:example {"city":"` + strings.Repeat("Llanfair ", 50) + `"}`
	c := budgetCase{source: functionHead + "LINES\nfunc NAME(a Address) {}"}
	tools := loadTools(t, c.declare("a", "")+c.declare("b", example)).Tools
	if plain, withExample := tools[0].Tokens(), tools[1].Tokens(); withExample < plain+50 {
		t.Errorf("a tool has %d tokens, and with a long example %d", plain, withExample)
	}
}

// Each type holds the next one twice, so there are 2^40 paths.
func TestHeaviestFieldsOfADiamond(t *testing.T) {
	var source strings.Builder
	source.WriteString(functionHead + "func Do(d D0) {}\ntype D40 struct{}\n")
	for i := range 40 {
		fmt.Fprintf(&source, "type D%d struct {\nA []D%d // One.\nB []D%[2]d // Two.\n}\n", i, i+1)
	}
	diags := loadTools(t, source.String()).CheckBudget(gen.Budget{Tokens: 100})
	if len(diags) != 1 || !strings.Contains(diags[0].Message, "heaviest") {
		t.Errorf("got %v", diags)
	}
}
