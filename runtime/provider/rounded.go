package provider

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"

	"github.com/toolgen/toolgen/runtime"
)

// RefuseRounded is [runtime.Middleware] for calls that an SDK has read through
// float64. It refuses a 64-bit integer that may have lost digits there, and asks
// for it as a string, which the registry's repairs read exactly.
func RefuseRounded(next runtime.Handler) runtime.Handler {
	return func(ctx context.Context, req runtime.Request) (runtime.Result, error) {
		if !hasLongNumber(req.Arguments) {
			return next(ctx, req)
		}
		tokens := json.NewDecoder(bytes.NewReader(req.Arguments))
		for {
			token, err := tokens.Token()
			if err != nil { // the end, or a fault that the registry will word
				return next(ctx, req)
			}
			if n, ok := token.(float64); ok && math.Abs(n) >= 1<<53 && math.Abs(n) <= 1<<64 {
				message := fmt.Sprintf("the number near %.6g may have lost digits on its way here: send it as a string", n)
				return runtime.Result{}, &runtime.ArgumentError{Tool: req.Name, Problems: []runtime.Problem{{Message: message}}}
			}
		}
	}
}
