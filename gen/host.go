package gen

import (
	"context"
	"fmt"
	"go/build"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/gen/internal/builds"
	"github.com/toolgen/toolgen/internal/subprocess"
)

// A host is what the go command builds for, which go/packages does not tell.
type host struct {
	build       builds.Build // less the tags in GOFLAGS
	goflagsTags []string
}

func (h host) equal(other host) bool {
	return h.build.OS == other.build.OS && h.build.Arch == other.build.Arch &&
		slices.Equal(h.build.Tags, other.build.Tags) && slices.Equal(h.goflagsTags, other.goflagsTags)
}

// withHost returns what load gives for the go command's host.
//
// Asking the go command takes a tenth of a small run, so load starts meanwhile on
// a guess. If that was wrong, it is canceled and starts again.
func withHost(
	ctx context.Context, runner subprocess.Runner, load func(context.Context, host) ([]*Package, error),
) ([]*Package, error) {
	guess := guessHost()
	guessCtx, cancel := context.WithCancel(ctx)
	defer cancel()

	var actual host
	var askErr error
	var asking sync.WaitGroup
	asking.Go(func() {
		actual, askErr = askHost(ctx, runner)
		if !actual.equal(guess) {
			cancel()
		}
	})
	pkgs, err := load(guessCtx, guess)
	asking.Wait()
	switch {
	case askErr != nil:
		return nil, askErr
	case actual.equal(guess):
		return pkgs, err
	}
	return load(ctx, actual)
}

// guessHost returns the host of a go command with default settings, of the release that built this program.
func guessHost() host {
	c := build.Default
	tags := slices.Concat(c.ReleaseTags, c.ToolTags)
	if c.CgoEnabled {
		tags = append(tags, "cgo")
	}
	return host{build: builds.Build{OS: c.GOOS, Arch: c.GOARCH, Tags: tags}}
}

// hostFormat prints the go command's build context, one setting to a line.
const hostFormat = `{{with context}}{{.GOOS}}
{{.GOARCH}}
{{join .BuildTags " "}}
{{join .ReleaseTags " "}} {{join .ToolTags " "}} {{if .CgoEnabled}}cgo{{end}}{{end}}`

func askHost(ctx context.Context, runner subprocess.Runner) (host, error) {
	out, err := runner.Output(ctx, "go", "list", "-find", "-f", hostFormat, "unsafe")
	if err != nil {
		return host{}, err
	}
	lines := strings.Split(out, "\n")
	if len(lines) != 4 {
		return host{}, fmt.Errorf("cannot read what go list printed: %q", out)
	}
	return host{
		build:       builds.Build{OS: lines[0], Arch: lines[1], Tags: strings.Fields(lines[3])},
		goflagsTags: strings.Fields(lines[2]),
	}, nil
}
