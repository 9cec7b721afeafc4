package runtime

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Credentials are a Run's secrets, by name. Printing, logging or marshaling
// them shows the names only. The registry also takes the values out of results,
// errors, logs and what hooks write into schemas; see [Redact].
type Credentials map[string]string

const (
	redacted = "[redacted]"
	// A shorter value, such as a user name "admin", turns up in ordinary text.
	minSecretBytes     = 6
	minWordSecretBytes = 4 // for one that is found only as a whole word
)

func (c Credentials) masked() map[string]string {
	names := make(map[string]string, len(c))
	for name := range c {
		names[name] = redacted
	}
	return names
}

// Format implements fmt.Formatter.
func (c Credentials) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, c.masked()) }

// MarshalJSON implements json.Marshaler.
func (c Credentials) MarshalJSON() ([]byte, error) { return json.Marshal(c.masked()) }

// LogValue implements slog.LogValuer.
func (c Credentials) LogValue() slog.Value { return slog.AnyValue(c.masked()) }

// Redact returns text without the credentials of the context's Run. One of four
// or five bytes, such as a PIN, is found only as a whole word, and a shorter one
// not at all.
func Redact(ctx context.Context, text string) string {
	if run := RunFrom(ctx); run != nil {
		text = redactValues(ctx, text)
		for _, secret := range run.Credentials {
			if minWordSecretBytes <= len(secret) && len(secret) < minSecretBytes && strings.Contains(text, secret) {
				text = redactWord(text, secret)
			}
		}
	}
	return text
}

// redactWord replaces word wherever no letter or digit touches it.
func redactWord(text, word string) string {
	parts := strings.Split(text, word)
	var out strings.Builder
	for i, before := range parts[:len(parts)-1] {
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(parts[i+1])
		out.WriteString(before)
		if inWord(last) || inWord(next) {
			out.WriteString(word)
		} else {
			out.WriteString(redacted)
		}
	}
	return out.String() + parts[len(parts)-1]
}

func inWord(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// redactValues is Redact for the values in a schema or a problem. It leaves
// short words, which may be choices that a call needs.
func redactValues(ctx context.Context, text string) string {
	caller := callerOf(ctx)
	if !caller.hasCredentials() {
		return text
	}
	return caller.run.Credentials.formsIn(text, minSecretBytes).replace(text, redacted)
}

func redactError(ctx context.Context, err error) error {
	text := err.Error()
	clean := Redact(ctx, text)
	if clean == text {
		return err
	}
	// REST and the playground send a refusal's problems beside its text, so errors.As must find redacted ones first.
	if refusal, ok := errors.AsType[*ArgumentError](err); ok && FailureOf(err) == FailedArguments {
		safe := &ArgumentError{Tool: refusal.Tool, Capped: refusal.Capped}
		for _, p := range refusal.Problems {
			safe.Problems = append(safe.Problems, Problem{Path: Redact(ctx, p.Path), Message: Redact(ctx, p.Message)})
		}
		err = errors.Join(safe, err)
	}
	return &rewordedError{clean, err}
}
