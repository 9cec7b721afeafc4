package gen

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

// Matching returns those of the patterns that match a package. [Load] takes any
// other for a mistake, but between two revisions a package may be new or gone.
func Matching(ctx context.Context, cfg Config, patterns ...string) (matching []string, err error) {
	if cfg.Dir, err = filepath.Abs(cfg.Dir); err != nil {
		return nil, err
	}
	out, err := cfg.goCommand(ctx, slices.Concat([]string{"list", "-e", "-find", "-buildvcs=false", "-json=Match,GoFiles,CgoFiles,InvalidGoFiles,IgnoredGoFiles", "--"}, patterns)...)
	if err != nil {
		return nil, err
	}
	matched := map[string]bool{}
	for listed := json.NewDecoder(strings.NewReader(out)); listed.More(); {
		var p struct{ Match, GoFiles, CgoFiles, InvalidGoFiles, IgnoredGoFiles []string }
		if err := listed.Decode(&p); err != nil {
			return nil, err
		}
		for _, pattern := range p.Match {
			if len(p.GoFiles)+len(p.CgoFiles)+len(p.InvalidGoFiles)+len(p.IgnoredGoFiles) > 0 {
				matched[filepath.Clean(pattern)] = true
			}
		}
	}
	for _, pattern := range patterns {
		found := matched[filepath.Clean(pattern)]
		if !found && strings.Contains(pattern, "...") {
			// The go command passes over packages that the host does not build.
			_, err := cfg.list(ctx, []string{pattern})
			found = err == nil
		}
		if found {
			matching = append(matching, pattern)
		}
	}
	return matching, ctx.Err()
}
