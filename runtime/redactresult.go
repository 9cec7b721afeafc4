package runtime

import (
	"context"
	"slices"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
)

const (
	// A shorter value turns up in data by chance, and to replace it there would spoil the result.
	minResultSecretBytes = 8
	// bareRedacted fits where brackets do not, as in a URI, and is no longer than any secret.
	bareRedacted = "redacted"
)

// redactResult takes the caller's credentials out of a result, which must still fit its schema.
func (t *compiledTool) redactResult(ctx context.Context, res *Result) error {
	if t.entry.RevealsCredentials {
		return nil
	}
	secrets := callerOf(ctx).secretsIn(*res)
	if secrets.plain == nil {
		return nil
	}
	clean, changed, err := secrets.replaceInResult(*res, redacted)
	if err != nil {
		return t.entry.failure(ctx, err)
	}
	if !changed {
		return nil
	}
	if checkAll(ctx, clean.JSON, engine.ResultOptions, t.outputChecks...) == nil {
		*res = clean
		return nil
	}
	clean, _, err = secrets.replaceInResult(*res, bareRedacted)
	if err != nil {
		return t.entry.failure(ctx, err)
	}
	*res = clean
	return t.checkResult(ctx, clean.JSON)
}

// secretsIn returns the forms of the caller's credentials that res may hold.
func (c *Caller) secretsIn(res Result) secretForms {
	if !c.hasCredentials() {
		return secretForms{}
	}
	text := jsontext.View(res.JSON)
	if res.hasBlocks() {
		text = res.extras.blocks // they hold all that the JSON does
	}
	return c.run.Credentials.formsIn(text, minResultSecretBytes)
}

// holdsCredentials reports whether res may not leave its Run. It reads the result too,
// since one that middleware made has not been redacted.
func holdsCredentials(ctx context.Context, res Result) bool {
	if _, reveals := res.Source(); reveals {
		return true
	}
	secrets := callerOf(ctx).secretsIn(res)
	if secrets.plain == nil {
		return false
	}
	_, changed, _ := secrets.replaceInResult(res, redacted)
	return changed
}

// replaceInResult replaces secrets in strings and keys. The error is for blocks that a secret was part of the syntax of.
func (s secretForms) replaceInResult(res Result, placeholder string) (_ Result, changed bool, _ error) {
	replace := func(value string) string { return s.replace(value, placeholder) }
	shortest := max(s.shortest, minResultSecretBytes)
	if res.hasBlocks() {
		blocks, _ := rewriteScalars(res.extras.blocks, shortest, replace)
		if blocks == res.extras.blocks {
			return res, false, nil
		}
		clean, err := resultOfBlocks(blocks)
		return res.withContentOf(clean), true, err
	}

	offsets := res.offsets()
	text, moved := rewriteScalars(jsontext.View(res.JSON), shortest, replace, slices.Concat(offsets.Files, offsets.Links)...)
	if text == jsontext.View(res.JSON) {
		return res, false, nil
	}
	for _, list := range [][]int{offsets.Files, offsets.Links} {
		for i, offset := range list {
			list[i] = moved[offset]
		}
	}
	return res.withContentOf(offsets.resultOf([]byte(text))), true, nil
}
