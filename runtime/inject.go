package runtime

import (
	"context"
	"fmt"
	"reflect"
	"weak"
)

// A provision is one provided value, ahead of those provided before it.
type provision struct {
	value    any
	declared any // a nil *T, for the T that it was provided as
	earlier  *provision
}

// Provide returns a context that gives value to each parameter of its type that
// is marked inject. A parameter of an interface type that nothing was provided
// as takes the latest value that implements it.
func Provide[T any](ctx context.Context, value T) context.Context {
	c := CallerFrom(ctx)
	c.provided = &provision{value, (*T)(nil), c.provided}
	return WithCaller(ctx, c)
}

// Provided returns the value that a parameter of type T would be injected with.
func Provided[T any](ctx context.Context) (value T, ok bool) {
	if p := findProvision[T](ctx); p != nil {
		value, _ = p.value.(T)
		return value, true
	}
	return value, false
}

func findProvision[T any](ctx context.Context) (found *provision) {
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

// Injection is for generated code. Its result finds the value for the parameter
// param, and returns what tells that value from others in a cache key.
func Injection[T any](param string) func(context.Context) (identity any, err error) {
	return func(ctx context.Context) (any, error) {
		p := findProvision[T](ctx)
		if p == nil {
			return nil, fmt.Errorf("%w: call runtime.Provide with a %v for the parameter %s", ErrNotProvided, reflect.TypeFor[T](), param)
		}
		// A value that holds NaN does not equal itself.
		if v := reflect.ValueOf(p.value); p.value == nil || v.Comparable() && v.Interface() == p.value {
			return p.value, nil
		}
		return p, nil
	}
}

type weakIdentity struct {
	of      reflect.Type
	pointer weak.Pointer[byte]
}

// weakened keeps a cache key from holding on to what an injected pointer points at.
func weakened(identity any) any {
	if v := reflect.ValueOf(identity); v.Kind() == reflect.Pointer && v.Type().Elem().Size() > 0 {
		return weakIdentity{v.Type(), weak.Make((*byte)(v.UnsafePointer()))}
	}
	return identity
}
