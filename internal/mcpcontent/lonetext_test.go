package mcpcontent_test

import (
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/mcpcontent"
)

func TestLoneTextAgreesWithParse(t *testing.T) {
	for _, text := range []string{"", "hi", `"}]}`, "é\xff", strings.Repeat("a \"line\"\t\\\n", 100)} {
		written := string(mcpcontent.WriteLoneText(text))
		parsed, err := mcpcontent.Parse(written)
		if err != nil || string(parsed.Append(nil)) != written {
			t.Fatalf("%q is written as %s: %v", text, written, err)
		}
		quoted, ok := mcpcontent.ReadLoneText(written)
		if !ok || quoted != jsontext.Quote(text) || quoted != jsontext.Quote(parsed.Text()) {
			t.Errorf("%q is read as %s, %v", text, quoted, ok)
		}
	}
}

func TestOtherResultsAreLeftToParse(t *testing.T) {
	const start = `{"content":[{"type":"text","text":`
	for _, rest := range []string{
		`"a"},{"type":"text","text":"b"}]}`, `"a"}],"isError":true}`, `"a"}],"structuredContent":[{"a":"b"}]}`,
		`"\u00e9"}]}`, `"a\/b"}]}`, "\"\xff\"}]}", "\"\n\"}]}", `"a\"}]}`, `"}]}`, `1}]}`, `}]}`,
	} {
		if quoted, ok := mcpcontent.ReadLoneText(start + rest); ok {
			t.Errorf("%s is read as %s", start+rest, quoted)
		}
	}
}
