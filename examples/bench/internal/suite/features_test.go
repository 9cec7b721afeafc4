package suite

import (
	"strings"
	"testing"
)

// A feature that was not at work would cost nothing, and its row would look good.
func TestEachFeatureIsAtWork(t *testing.T) {
	empty := orderArgs(0)
	refusals := map[string]func(args string) string{
		"a hook":            strings.NewReplacer(`"limit":25`, `"limit":75`).Replace,
		"dynamic fields":    strings.NewReplacer(`"sales"`, `"other"`).Replace,
		"an exposed method": strings.NewReplacer(`"limit"`, `"revision"`).Replace,
		"check=":            func(string) string { return empty },
		"confirm=FUNC":      func(string) string { return empty },
	}
	for _, f := range features(500) {
		s := f.with
		if spoil := refusals[f.name]; spoil != nil {
			if _, err := s.reg.Call(s.context(), s.tool, []byte(spoil(s.args))); err == nil {
				t.Errorf("%s: the call that it should refuse ran", f.name)
			}
			continue
		}
		must(s.reg.Call(s.context(), s.tool, []byte(s.args)))
		res := must(s.reg.Call(s.context(), s.tool, []byte(s.args)))
		signs := map[string]bool{
			"a cache hit": res.Cached,
			"paging":      strings.Contains(string(res.JSON), "_shortened"),
			"a file":      len(res.FileOffsets()) == 1,
		}
		if atWork, hasSign := signs[f.name]; hasSign && !atWork {
			t.Errorf("%s: no sign of it in %.200s", f.name, res.JSON)
		}
	}
}
