package directive

import (
	goscanner "go/scanner"
	"go/token"
	"strings"
)

// AnyIn reports whether Go source has a directive among its comments.
func AnyIn(source []byte) bool {
	var s goscanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, goscanner.ScanComments)
	for {
		_, kind, text := s.Scan()
		if kind == token.EOF {
			return false
		}
		if kind == token.COMMENT && strings.HasPrefix(text, Prefix) {
			return true
		}
	}
}
