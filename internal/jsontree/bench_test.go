package jsontree

import (
	"strings"
	"testing"
)

func BenchmarkParse(b *testing.B) {
	const property = `{"type":"object","description":"Where the parcel goes, as in \"Zürich\".","required":["zip"],` +
		`"properties":{"zip":{"type":"integer","minimum":1000,"maximum":9999},"city":{"type":"string"}},"additionalProperties":false}`
	text := `{"anyOf":[` + strings.Repeat(property+",", 9) + property + `]}`
	b.ReportAllocs()
	for b.Loop() {
		MustParse(text)
	}
}
