package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// entrants returns the sides that take part in the workload.
func (w workload) entrants() []side {
	return filter(w.sides, func(s side) bool { return !w.refused || s.kind.validates() })
}

func (w workload) allArgs() []string { return append([]string{w.args}, w.moreArgs...) }

func (w workload) prepare() {
	if w.setUp != nil {
		w.setUp()
	}
}

// agree checks that the sides do the same job, without which their times do not compare.
func (w workload) agree(ctx context.Context) error {
	ctx = context.WithValue(ctx, checkingKey{}, true)
	validating := filter(w.sides, func(s side) bool { return s.kind.validates() })
	bySchema := filter(validating, func(s side) bool { return s.kind != tagValidator })
	var errs []error
	if w.refused {
		errs = append(errs, allRefuse(ctx, validating, w.args, "the arguments"))
	} else {
		for _, args := range w.allArgs() {
			errs = append(errs, w.sameOutcome(ctx, args))
		}
	}
	errs = append(errs, w.refuseEach(ctx, validating, w.breaks), w.refuseEach(ctx, bySchema, w.schemaBreaks))
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("%s: %w", w.name, err)
	}
	return nil
}

func (w workload) sameOutcome(ctx context.Context, args string) error {
	var first []any
	for i, s := range w.sides {
		outcome, err := w.outcome(ctx, s, args)
		if err != nil {
			return err
		}
		if i == 0 {
			first = outcome
		} else if !reflect.DeepEqual(first, outcome) {
			return fmt.Errorf("%s (-) and %s (+) disagree:\n%s", w.sides[0].name, s.name, cmp.Diff(first, outcome))
		}
	}
	return nil
}

// outcome is a side's result, and what its function received.
func (w workload) outcome(ctx context.Context, s side, args string) ([]any, error) {
	w.prepare()
	result, err := s.bind([]byte(args))(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s failed: %w", s.name, err)
	}
	var value any
	if err := json.Unmarshal(result, &value); err != nil {
		return nil, fmt.Errorf("the result of %s is not JSON: %w", s.name, err)
	}
	if w.received == nil {
		return []any{value}, nil
	}
	return []any{value, string(must(json.Marshal(w.received())))}, nil
}

func (w workload) refuseEach(ctx context.Context, sides []side, breaks []edit) error {
	var errs []error
	for _, e := range breaks {
		at := strings.LastIndex(w.args, e.old)
		if at < 0 {
			return fmt.Errorf("the arguments have no %#q to replace", e.old)
		}
		broken := w.args[:at] + e.new + w.args[at+len(e.old):]
		errs = append(errs, allRefuse(ctx, sides, broken, fmt.Sprintf("%#q in place of %#.80q", e.new, e.old)))
	}
	return errors.Join(errs...)
}

func allRefuse(ctx context.Context, sides []side, args, what string) error {
	var errs []error
	for _, s := range sides {
		if _, err := s.bind([]byte(args))(ctx); err == nil {
			errs = append(errs, fmt.Errorf("%s accepted %s", s.name, what))
		}
	}
	return errors.Join(errs...)
}
