package launch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/suggest"
)

// A builder compiles programs in a temporary directory.
type builder struct {
	*Config
	tool   string // if set, the only tool that is wanted
	dir    string
	builds int // how many there have been
}

type binary struct {
	path   string
	digest [sha256.Size]byte
}

func (b binary) remove() { _ = os.Remove(b.path) } // if this fails, close removes it with its directory

func newBuilder(c *Config, tool string) (*builder, error) {
	dir, err := os.MkdirTemp("", "toolgen-")
	return &builder{Config: c, tool: tool, dir: dir}, err
}

func (b *builder) close() {
	if err := os.RemoveAll(b.dir); err != nil {
		logf("%v", err)
	}
}

func (b *builder) build(ctx context.Context) (binary, error) {
	if len(b.Patterns) == 0 {
		return b.copyCommand()
	}
	pkgs, err := b.Load(ctx, gen.Options{Tags: b.Tags}, b.Patterns)
	if err != nil {
		return binary{}, err
	}
	var tags []string
	for _, p := range pkgs {
		p.Tools = slices.DeleteFunc(p.Tools, func(t gen.Tool) bool { return t.Excluded })
		if p.Options.Tags != "" && !slices.Contains(tags, p.Options.Tags) {
			tags = append(tags, p.Options.Tags)
		}
	}
	hasTools := func(p *gen.Package) bool { return len(p.Tools) > 0 }
	if len(b.Outside) > 0 && !slices.ContainsFunc(pkgs, hasTools) {
		return b.copyCommand()
	}
	if err := b.findTool(pkgs); err != nil {
		return binary{}, err
	}
	flags := buildFlags(ctx, strings.Join(tags, ","))
	files, main, err := b.assemble(ctx, pkgs, flags)
	if err != nil {
		return binary{}, err
	}
	overlayFile, err := files.write(b.dir)
	if err != nil {
		return binary{}, err
	}
	path := b.nextPath()
	if err := b.goBuild(ctx, append(flags, "-overlay="+overlayFile), main, path); err != nil {
		return binary{}, err
	}
	content, err := os.ReadFile(path)
	return binary{path, sha256.Sum256(content)}, err
}

func (b *builder) nextPath() string {
	b.builds++
	return filepath.Join(b.dir, "tools"+strconv.Itoa(b.builds)+".exe")
}

// copyCommand returns a program with no Go tools, for outside servers alone.
// The command itself can be that, so it needs no module and no compiler.
func (b *builder) copyCommand() (binary, error) {
	self, err := os.Executable()
	if err != nil {
		return binary{}, err
	}
	content, err := os.ReadFile(self)
	if err != nil {
		return binary{}, err
	}
	path := b.nextPath()
	return binary{path, sha256.Sum256(content)}, os.WriteFile(path, content, 0o700)
}

// findTool returns an error unless the packages have the tool that is wanted, or any.
func (b *builder) findTool(pkgs []*gen.Package) error {
	var names []string
	for _, p := range pkgs {
		for _, tool := range p.Tools {
			names = append(names, tool.Name)
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("no function in %q is marked //toolgen:tool", strings.Join(b.Patterns, " "))
	}
	if b.tool == "" || slices.Contains(names, b.tool) {
		return nil
	}
	if hint := suggest.Hint(b.tool, names); hint != "" {
		return fmt.Errorf("unknown tool %q%s", b.tool, hint)
	}
	return fmt.Errorf("unknown tool %q; the tools are %s", b.tool, strings.Join(names, ", "))
}

// An overlay holds the files that the go command is to see in place of those on
// the disk. A nil content hides a file.
type overlay map[string][]byte

// write puts the contents in dir, and returns the name of a file for go build's -overlay.
func (o overlay) write(dir string) (string, error) {
	replace := map[string]string{}
	for path, content := range o {
		if content == nil {
			replace[path] = ""
			continue
		}
		replace[path] = filepath.Join(dir, fmt.Sprintf("%.8x.go", sha256.Sum256([]byte(path))))
		// The line directive makes the compiler's messages name the user's file.
		content = fmt.Appendf(nil, "//line %s:1:1\n%s", path, bytes.TrimPrefix(content, []byte("\uFEFF")))
		if err := os.WriteFile(replace[path], content, 0o600); err != nil {
			return "", err
		}
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return name, os.WriteFile(name, text, 0o600)
}
