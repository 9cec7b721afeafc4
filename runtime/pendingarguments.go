package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

var errHoldsCredential = fmt.Errorf("%w: it cannot wait for approval, because it holds a credential in an encoded form", ErrDenied)

// setArguments gives p a call's arguments, as they were normalized and as they were sent, with placeholders for
// the caller's credentials. It fails if one remains in a form that could not be put back, such as base64.
func (p *Pending) setArguments(ctx context.Context, normalized, sent string) error {
	if caller := callerOf(ctx); caller.hasCredentials() {
		secrets := caller.run.Credentials
		blanked := secrets.replacer(inJSONString, func(string) string { return "*" })
		for _, text := range slices.Compact([]string{normalized, sent}) {
			if rest := blanked.Replace(text); redactValues(ctx, rest) != rest {
				return errHoldsCredential
			}
		}
		// What is shown must stay JSON, though a credential is in a number or looks like part of an escape.
		// What was sent is only put back together, and must then be the same byte for byte.
		inValues := secrets.replacer(func(secret string) string { return secret }, p.placeholder)
		normalized, _ = rewriteScalars(normalized, minWordSecretBytes, inValues.Replace)
		sent = secrets.replacer(inJSONString, p.placeholderInJSON).Replace(sent)
	}
	p.Arguments = normalized
	if sent != normalized {
		p.SentArguments = sent
	}
	return nil
}

// replacer returns what replaces each credential, as form writes it, by the text that its name gives.
func (c Credentials) replacer(form, textFor func(string) string) *strings.Replacer {
	longestFirst := func(a, b string) int { return cmp.Or(len(c[b])-len(c[a]), strings.Compare(a, b)) }
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(c), longestFirst) {
		if len(c[name]) >= minWordSecretBytes {
			pairs = append(pairs, form(c[name]), textFor(name))
		}
	}
	return strings.NewReplacer(pairs...)
}

// placeholder stands for the credential called name. The nonce is made after the arguments
// were sent, so a model cannot write a placeholder and have a credential put in its place.
func (p Pending) placeholder(name string) string { return "[credential " + name + " " + p.Nonce + "]" }

func (p Pending) placeholderInJSON(name string) string { return inJSONString(p.placeholder(name)) }

// submission returns the call as it was sent, with the present Run's credentials in place of the placeholders.
func (p Pending) submission(ctx context.Context) (submission, error) {
	arguments := cmp.Or(p.SentArguments, p.Arguments)
	if caller := callerOf(ctx); caller.hasCredentials() {
		var toSecret []string
		for name, secret := range caller.run.Credentials {
			toSecret = append(toSecret, p.placeholderInJSON(name), inJSONString(secret))
		}
		arguments = strings.NewReplacer(toSecret...).Replace(arguments)
	}
	if strings.Contains(arguments, p.Nonce) {
		return submission{}, errors.New("the pending call's arguments hold a credential that this Run lacks")
	}
	return submission{id: p.CallID, name: cmp.Or(p.SentName, p.Tool), arguments: []byte(arguments)}, nil
}
