package runtime

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
)

// A shorter secret leaves too little of itself in base64 to be recognized.
const minBase64SecretBytes = 8

// secretForms are the ways in which some credentials may be written. Only whole secrets are looked
// for: if a start of one were redacted too, a model could find it out by guessing letter by letter.
type secretForms struct {
	plain   []string // the longest first, since one secret may hold another
	escaped []escapedSecret
	base64  []base64Secret
	// shortest is the length of the shortest form. Most strings in a result are too short to hold any.
	shortest int
}

// A base64Secret is the groups of four characters that hold nothing but a
// secret, in some base64. Up to two of its bytes lie in the group on either side.
type base64Secret struct {
	groups                    string
	spillsBefore, spillsAfter bool
}

// formsIn returns the forms of the credentials of at least shortest bytes.
// For speed it leaves out those that text cannot hold, escaped or not.
func (c Credentials) formsIn(text string, shortest int) secretForms {
	var s secretForms
	// JSON may write any letter as an escape.
	escapes := strings.Contains(text, `\u00`)
	for _, secret := range c {
		if len(secret) >= shortest && (escapes || mayHold(text, secret)) {
			s.add(secret)
		}
	}
	if s.plain == nil {
		return s
	}
	slices.SortFunc(s.plain, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s.plain = slices.Compact(s.plain)
	slices.SortFunc(s.base64, func(a, b base64Secret) int { return len(b.groups) - len(a.groups) })

	// Escaping never shortens a secret, so the escaped forms need no look.
	s.shortest = len(s.plain[len(s.plain)-1])
	for _, e := range s.base64 {
		s.shortest = min(s.shortest, len(e.groups))
	}
	return s
}

// mayHold is a quick test that is false only if text has no form of secret.
func mayHold(text, secret string) bool {
	if strings.Contains(text, longestUnescaped(secret)) {
		return true
	}
	if len(secret) < minBase64SecretBytes {
		return false
	}
	canBeEscaped := longestUnescaped(secret) != secret
	return mayHoldInBase64(text, secret) || canBeEscaped && mayHoldInBase64(text, url.QueryEscape(secret))
}

// mayHoldInBase64 looks for the start of secret, at each of the three alignments that it can have in base64.
func mayHoldInBase64(text, secret string) bool {
	var groups [8]byte
	for skipped := range 3 {
		base64.StdEncoding.Encode(groups[:], jsontext.ReadOnly(secret[skipped:skipped+6]))
		if strings.Contains(text, longestUnescaped(jsontext.View(groups[:]))) {
			return true
		}
	}
	return false
}

// longestUnescaped returns the longest part of s that no escaping changes.
func longestUnescaped(s string) (longest string) {
	start := 0
	for i := range len(s) {
		if !isASCIIAlphanumeric(s[i]) && s[i] != '-' && s[i] != '_' {
			start = i + 1
		} else if i+1-start > len(longest) {
			longest = s[start : i+1]
		}
	}
	return longest
}

func isASCIIAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// add adds every form of secret.
func (s *secretForms) add(secret string) {
	s.plain = append(s.plain, secret)
	if len(secret) >= minBase64SecretBytes {
		s.addBase64(secret)
	}
	if longestUnescaped(secret) == secret {
		return // as with most tokens, no escaping changes it
	}

	inJSON := inJSONString(secret)
	forHTML, _ := json.Marshal(secret) // a string always encodes
	inQuery := url.QueryEscape(secret)
	s.plain = append(s.plain,
		inJSON, strings.ReplaceAll(inJSON, "/", `\/`), unquoted(string(forHTML)), unquoted(strconv.Quote(secret)),
		inQuery, url.PathEscape(secret), strings.ReplaceAll(inQuery, "+", "%20"),
		url.UserPassword("", secret).String()[1:], // as a URL's password
		jsontree.Step(secret)[1:],                 // in a JSON pointer
	)
	if escaped, ok := newEscapedSecret(secret); ok {
		s.escaped = append(s.escaped, escaped)
	}
	// OAuth escapes a client's secret before it puts it in basic authentication.
	if len(secret) >= minBase64SecretBytes && inQuery != secret {
		s.addBase64(inQuery)
	}
}

// inJSONString returns text as it is written between the quotes of a JSON string.
func inJSONString(text string) string { return unquoted(jsontext.Quote(text)) }

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

func (s *secretForms) addBase64(secret string) {
	// What comes before the secret, such as "user:", decides where its groups start.
	for skipped := range 3 {
		rest := secret[skipped:]
		whole := jsontext.ReadOnly(rest[:len(rest)/3*3])
		standard := base64.StdEncoding.EncodeToString(whole)
		spellings := []string{standard}
		if strings.ContainsAny(standard, "+/") {
			spellings = []string{standard, url.QueryEscape(standard), base64.URLEncoding.EncodeToString(whole)}
		}
		for _, groups := range spellings {
			s.base64 = append(s.base64, base64Secret{groups, skipped > 0, len(whole) < len(rest)})
		}
	}
}

// replace returns text with placeholder for each secret.
func (s secretForms) replace(text, placeholder string) string {
	if len(text) < s.shortest {
		return text
	}
	return s.replacePlain(s.replaceBase64(text, placeholder), placeholder)
}

func (s secretForms) replacePlain(text, placeholder string) string {
	for _, secret := range s.plain {
		text = strings.ReplaceAll(text, secret, placeholder)
	}
	for _, secret := range s.escaped {
		text = secret.replace(text, placeholder)
	}
	return text
}

func (s secretForms) replaceBase64(text, placeholder string) string {
	if !slices.ContainsFunc(s.base64, func(e base64Secret) bool { return strings.Contains(text, e.groups) }) {
		return text
	}
	// Text that is all base64, such as a file's content, stays base64.
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && len(text)%4 == 0 {
		if clean := s.replacePlain(jsontext.View(decoded), placeholder); clean != jsontext.View(decoded) {
			text = base64.StdEncoding.EncodeToString(jsontext.ReadOnly(clean))
		}
	}
	for _, e := range s.base64 {
		text = e.replace(text, placeholder)
	}
	return text
}

// replace replaces the secret's groups, and the group on either side that holds part of it.
func (e base64Secret) replace(text, placeholder string) string {
	parts := strings.Split(text, e.groups)
	for i := range len(parts) - 1 {
		if e.spillsBefore {
			before := parts[i]
			kept := max(len(strings.TrimRightFunc(before, isBase64)), len(before)-4)
			parts[i] = before[:kept]
		}
		if e.spillsAfter {
			after := parts[i+1]
			group := after[:min(len(after), 4)]
			parts[i+1] = strings.TrimLeft(strings.TrimLeftFunc(group, isBase64), "=") + after[len(group):]
		}
	}
	return strings.Join(parts, placeholder)
}

func isBase64(c rune) bool {
	return c <= 'z' && isASCIIAlphanumeric(byte(c)) || strings.ContainsRune("+/-_", c)
}
