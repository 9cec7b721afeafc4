package runtime

import (
	"context"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// Our messages show only the start of a long value, and that may end inside a credential.
// Redaction finds only whole ones, so where one may be there, such a value is left out.

const ellipsis = "…"

// withoutTruncatedValue takes out of a message the value that it shows only the start of.
func withoutTruncatedValue(message string) string {
	end := strings.LastIndex(message, ellipsis)
	if end < 0 {
		return message
	}
	if before, _, ok := strings.Cut(message[:end], "got "); ok && !strings.Contains(before, ellipsis) {
		return before + "got " + message[end:]
	}
	return message[end:]
}

// dropTruncatedValues does so in each problem's message, and for each long key in its path.
func dropTruncatedValues(problems []Problem) {
	for i, p := range problems {
		keys := strings.Split(p.Path, "/")
		for j, key := range keys {
			keys[j] = withoutTruncatedValue(key)
		}
		problems[i] = Problem{Path: strings.Join(keys, "/"), Message: withoutTruncatedValue(p.Message)}
	}
}

// redactHookError words a hook's error, which may quote a value that the hook took from the Run.
func redactHookError(ctx context.Context, err error) string {
	if callerOf(ctx).hasCredentials() {
		return withoutTruncatedValue(Redact(ctx, err.Error()))
	}
	return err.Error()
}

// hideEchoes leaves the long values out of a refusal if the arguments hold a whole credential.
// Other refusals keep them, as a model needs to see what it sent.
func hideEchoes(ctx context.Context, args []byte, err error) {
	refusal, ok := err.(*ArgumentError) //nolint:errorlint // one that a function wrapped is not about these arguments
	if text := jsontext.View(args); ok && redactValues(ctx, text) != text {
		dropTruncatedValues(refusal.Problems)
	}
}
