package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fenced  = regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]*`")
	link    = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	unsaid  = regexp.MustCompile(`[^a-z0-9 _-]`)
)

func hasHeading(page, anchor string) bool {
	for _, m := range heading.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
		if strings.ReplaceAll(unsaid.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestLinksLeadSomewhere(t *testing.T) {
	linked := map[string]bool{}
	for _, page := range pages() {
		for _, m := range link.FindAllStringSubmatch(fenced.ReplaceAllString(string(must(os.ReadFile(page))), ""), -1) {
			name, anchor, _ := strings.Cut(m[1], "#")
			target := page
			if name != "" {
				target = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !hasHeading(target, anchor) {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page), m[1])
			}
			linked[target] = linked[target] || filepath.Base(page) == "README.md"
		}
	}
	for _, page := range pages() {
		if !linked[page] && filepath.Base(page) != "README.md" {
			t.Errorf("the README does not link to %s", filepath.Base(page))
		}
	}
}
