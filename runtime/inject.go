package runtime

import (
	"context"
	"fmt"
	"reflect"
)

// A providedValue is one node of the list that [Provide] builds.
type providedValue struct {
	value    any
	declared any // a nil *T, for the T that it was provided as
	earlier  *providedValue
}

// Provide returns a context that gives value to each parameter of its type that
// is marked inject. A parameter of an interface type that nothing was provided
// as takes the latest value that implements it.
func Provide[T any](ctx context.Context, value T) context.Context {
	c := CallerFrom(ctx)
	c.provided = &providedValue{value, (*T)(nil), c.provided}
	return WithCaller(ctx, c)
}

// Provided returns the value that a parameter of type T would be injected with.
func Provided[T any](ctx context.Context) (value T, ok bool) {
	if p := findProvided[T](ctx); p != nil {
		value, _ = p.value.(T)
		return value, true
	}
	return value, false
}

func findProvided[T any](ctx context.Context) (found *providedValue) {
	for p := callerOf(ctx).provided; p != nil; p = p.earlier {
		if _, exact := p.declared.(*T); exact {
			return p
		}
		if _, fits := p.value.(T); fits && found == nil {
			found = p
		}
	}
	return found
}

// Injection is for generated code. Its result finds the value for the parameter param.
func Injection[T any](param string) func(context.Context) (value any, err error) {
	return func(ctx context.Context) (any, error) {
		p := findProvided[T](ctx)
		if p == nil {
			return nil, fmt.Errorf("%w: call runtime.Provide with a %v for the parameter %s", ErrNotProvided, reflect.TypeFor[T](), param)
		}
		return p.value, nil
	}
}
