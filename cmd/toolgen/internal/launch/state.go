package launch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/toolgen/toolgen/gen"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/reload"
)

// maxReason is the most that the playground is told of why a build failed. The terminal has it all.
const maxReason = 16 << 10

func writeState(session *reload.Session, state reload.State) error {
	text, _ := json.Marshal(state) // it has only strings, numbers and booleans
	return atomic.WriteFile(session.StateFile, bytes.NewReader(text))
}

// A printedError is an error whose cause has been printed already, and so is not in its message.
type printedError struct {
	error
	printed string
}

func (e *printedError) Unwrap() error { return e.error }

// reasonOf words the failure of a build for someone who does not see the terminal.
func reasonOf(err error) string {
	reason := err.Error()
	if e, ok := errors.AsType[*printedError](err); ok && e.printed != "" {
		reason = strings.TrimSpace(e.printed)
	}
	if dir, err := os.Getwd(); err == nil {
		reason = strings.ReplaceAll(reason, dir+string(filepath.Separator), "")
	}
	return jsontext.Shorten(reason, maxReason)
}

// keepingMistakes returns c with a Load whose error also holds the mistakes that it has printed.
func keepingMistakes(c Config) *Config {
	load := c.Load
	c.Load = func(ctx context.Context, o gen.Options, patterns []string) ([]*gen.Package, error) {
		pkgs, err := load(ctx, o, patterns)
		if err == nil {
			return pkgs, nil
		}
		var mistakes strings.Builder
		for _, p := range pkgs {
			for _, d := range p.Diagnostics {
				if !d.Warning {
					fmt.Fprintln(&mistakes, d)
				}
			}
		}
		return pkgs, &printedError{err, mistakes.String()}
	}
	return &c
}

// A firstOutput keeps the start of what a program prints, which says why it did not start.
type firstOutput []byte

func (o *firstOutput) Write(p []byte) (int, error) {
	*o = append(*o, p[:min(len(p), maxReason-len(*o))]...)
	return len(p), nil
}
