package runtime

import (
	"context"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

// A message truncates a long value, and the cut may fall inside a credential. Redaction
// finds only whole credentials, so a truncated value that may hold one is left out.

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

// dropTruncatedValues takes the truncated values out of each problem's message, and the truncated keys out of its path.
func dropTruncatedValues(problems []Problem) {
	for i, p := range problems {
		keys := strings.Split(p.Path, "/")
		for j, key := range keys {
			keys[j] = withoutTruncatedValue(key)
		}
		problems[i] = Problem{Path: strings.Join(keys, "/"), Message: withoutTruncatedValue(p.Message)}
	}
}

// redactHookError returns the text of a hook's error, which may quote a value that the hook took from the Run.
func redactHookError(ctx context.Context, err error) string {
	if callerOf(ctx).hasCredentials() {
		return withoutTruncatedValue(Redact(ctx, err.Error()))
	}
	return err.Error()
}

// redactRefusal takes the truncated values out of a refusal, in place, if the arguments hold a whole credential.
// Other refusals keep them, as a model needs to see what it sent.
func redactRefusal(ctx context.Context, args []byte, err error) {
	refusal, ok := err.(*ArgumentError) //nolint:errorlint // one that a function wrapped is not about these arguments
	text := jsontext.View(args)
	if ok && redactValues(ctx, text) != text {
		dropTruncatedValues(refusal.Problems)
	}
}
