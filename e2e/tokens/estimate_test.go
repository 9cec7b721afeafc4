package tokens_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/toolgen/toolgen/e2e/tokens/internal/o200k"
	"github.com/toolgen/toolgen/e2e/tokens/internal/samples"
	"github.com/toolgen/toolgen/internal/tokens"
)

const tolerance = 0.15

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func checkEstimate(t *testing.T, name string, estimate int, text string) {
	t.Helper()
	if actual := o200k.Count(text); math.Abs(float64(estimate-actual)) > tolerance*float64(actual) {
		t.Errorf("%s: the estimate is %d tokens, and the tokenizer counts %d", name, estimate, actual)
	}
}

func TestEstimateOfGeneratedResults(t *testing.T) {
	for kind := range samples.Kinds {
		random := rand.New(rand.NewPCG(3, 0)) //nolint:gosec // samples must repeat
		for range 10 {
			text := samples.Result(random, kind)
			checkEstimate(t, kind, tokens.Estimate(text), text)
		}
	}
}

func TestEstimateOfWrittenResults(t *testing.T) {
	for _, file := range must(txtar.ParseFile("testdata/texts.txtar")).Files {
		text := string(must(json.Marshal(map[string]string{"text": string(file.Data)})))
		checkEstimate(t, file.Name, tokens.Estimate(text), text)
	}
}

func TestEstimateOfADefinition(t *testing.T) {
	const (
		name        = "list_invoices"
		description = "Lists a customer's invoices, newest first. Drafts are left out unless the status asks for them."
		schema      = `{"type":"object","properties":{"customer_id":{"type":"string","description":"The customer's ID."},` +
			`"status":{"type":"string","enum":["draft","open","paid"]},"limit":{"type":"integer","minimum":1,"maximum":100,"default":20}},` +
			`"required":["customer_id"],"additionalProperties":false}`
	)
	whole := `{"name":"` + name + `","description":"` + description + `","inputSchema":` + schema + `}`
	checkEstimate(t, name, tokens.Definition(name, description, []byte(schema)), whole)
}
