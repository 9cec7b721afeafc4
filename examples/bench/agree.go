package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// entrants returns the sides that take part in the workload.
func (w workload) entrants() []side {
	return filter(w.sides, func(s side) bool { return !w.refused || s.kind.validates() })
}

// agree checks that the sides do the same job, without which their times do not compare.
func (w workload) agree(ctx context.Context) error {
	ctx = context.WithValue(ctx, checkingKey{}, true)
	var err error
	if w.refused {
		err = w.allRefuse(ctx, w.args, "the arguments")
	} else {
		err = w.sameResult(ctx)
	}
	for _, e := range w.breaks {
		at := strings.LastIndex(w.args, e.old)
		if at < 0 {
			return fmt.Errorf("%s: the arguments have no %#q to replace", w.name, e.old)
		}
		broken := w.args[:at] + e.new + w.args[at+len(e.old):]
		err = errors.Join(err, w.allRefuse(ctx, broken, fmt.Sprintf("%#q in place of %#q", e.new, e.old)))
	}
	return err
}

func (w workload) sameResult(ctx context.Context) error {
	var first any
	for i, s := range w.sides {
		result, err := s.bind([]byte(w.args))(ctx)
		if err != nil {
			return fmt.Errorf("%s: %s failed: %w", w.name, s.name, err)
		}
		var value any
		if err := json.Unmarshal(result, &value); err != nil {
			return fmt.Errorf("%s: the result of %s is not JSON: %w", w.name, s.name, err)
		}
		if i == 0 {
			first = value
		} else if diff := cmp.Diff(first, value); diff != "" {
			return fmt.Errorf("%s: %s (-) and %s (+) disagree:\n%s", w.name, w.sides[0].name, s.name, diff)
		}
	}
	return nil
}

func (w workload) allRefuse(ctx context.Context, args, what string) error {
	var errs []error
	for _, s := range w.sides {
		if !s.kind.validates() {
			continue
		}
		if _, err := s.bind([]byte(args))(ctx); err == nil {
			errs = append(errs, fmt.Errorf("%s: %s accepted %s", w.name, s.name, what))
		}
	}
	return errors.Join(errs...)
}
