package loader

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/format"
)

// A textRule has the schema keywords that stand for a rule of go-playground/validator on strings.
type textRule struct {
	format, encoding string
	// pattern must match and excluded must not. Beside a format, they rule out what only the validator refuses.
	pattern, excluded string
	maxLength         int
	// alone stands for the whole rule where only a pattern will do, as in a|b.
	alone string
}

const (
	hexDigit    = `[0-9a-fA-F]`
	uuidPattern = `^` + hexDigit + `{8}(-` + hexDigit + `{4}){3}-` + hexDigit + `{12}$`
	mailAtom    = `[\w!#$%&'*+/=?^{|}~-]+`
	domainLabel = `[a-zA-Z\d]([a-zA-Z\d-]*[a-zA-Z\d])?`
	mailPattern = `^` + mailAtom + `(\.` + mailAtom + `)*@(` + domainLabel + `\.)+[a-zA-Z]([a-zA-Z\d-]*[a-zA-Z])?$`

	versionNumber = `(0|[1-9]\d*)`
	prerelease    = `(0|[1-9]\d*|\d*[a-zA-Z-][a-zA-Z\d-]*)`
	semverPattern = `^` + versionNumber + `(\.` + versionNumber + `){2}(-` + prerelease + `(\.` + prerelease + `)*)?` +
		`(\+[a-zA-Z\d-]+(\.[a-zA-Z\d-]+)*)?$`
)

// textRules has the rules that take no operand.
var textRules = map[string]textRule{
	"email":     {format: "email", pattern: format.MailDomainPattern, alone: mailPattern},
	"url":       {pattern: format.URLPattern},
	"uri":       {pattern: format.URIPattern},
	"http_url":  {pattern: format.HTTPURLPattern},
	"https_url": {pattern: format.HTTPSURLPattern},

	"ip":   {pattern: format.IPPattern},
	"ipv4": {format: "ipv4", alone: format.IPv4Pattern},
	"ipv6": {format: "ipv6", excluded: `^[0:]+[fF]{4}:`}, // the validator takes ::ffff:1.2.3.4 for IPv4
	"cidr": {pattern: format.CIDRPattern},
	"mac":  {pattern: `^` + hexDigit + `{2}((:` + hexDigit + `{2}){5}|(-` + hexDigit + `{2}){5})$`},

	"hostname":          {format: "hostname", pattern: `^[a-zA-Z]`, alone: strings.Replace(format.HostPattern, `\d]`, `]`, 1)},
	"hostname_rfc1123":  {format: "hostname", alone: format.HostPattern},
	"hostname_port":     {pattern: format.HostPortPattern},
	"dns_rfc1035_label": {pattern: `^[a-z]([a-z\d-]{0,61}[a-z\d])?$`},
	"fqdn": {
		pattern: `^([a-zA-Z\d][a-zA-Z\d-]{0,62}\.)+[a-zA-Z][a-zA-Z\d-]{0,62}\.?$`, maxLength: 253,
		alone: `^([a-zA-Z\d][a-zA-Z\d-]{0,37}\.){1,6}[a-zA-Z][a-zA-Z\d-]{0,18}\.?$`,
	},

	"uuid":          {format: "uuid", alone: uuidPattern},
	"uuid_rfc4122":  {format: "uuid", alone: uuidPattern},
	"uuid3":         {pattern: `^[0-9a-f]{8}-[0-9a-f]{4}-3[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}$`},
	"uuid4":         {pattern: versionedUUID("4")},
	"uuid5":         {pattern: versionedUUID("5")},
	"uuid7":         {pattern: versionedUUID("7")},
	"uuid4_rfc4122": {pattern: strings.NewReplacer("a-f", "a-fA-F", "ab]", "abAB]").Replace(versionedUUID("4"))},
	"ulid":          {pattern: `^[0-7][\dA-HJKMNP-TV-Za-hjkmnp-tv-z]{25}$`},
	"mongodb":       {pattern: `^[0-9a-f]{24}$`},
	"md5":           {pattern: `^[0-9a-f]{32}$`},
	"sha256":        {pattern: `^[0-9a-f]{64}$`},
	"sha384":        {pattern: `^[0-9a-f]{96}$`},
	"sha512":        {pattern: `^[0-9a-f]{128}$`},
	"eth_addr":      {pattern: `^0x` + hexDigit + `{40}$`},

	"alpha":           {pattern: `^[a-zA-Z]+$`},
	"alphaspace":      {pattern: `^[a-zA-Z ]+$`},
	"alphanum":        {pattern: `^[a-zA-Z0-9]+$`},
	"alphanumspace":   {pattern: `^[a-zA-Z0-9 ]+$`},
	"alphaunicode":    {pattern: `^\p{L}+$`},
	"alphanumunicode": {pattern: `^[\p{L}\p{N}]+$`},
	"ascii":           {pattern: `^[\x00-\x7F]*$`},
	"printascii":      {pattern: `^[ -~]*$`},
	// Roman numerals, circled letters and one accent have another case, though they are no letters.
	"lowercase": {pattern: `^[^\p{Lu}\p{Lt}Ⅰ-ⅯⒶ-Ⓩ]+$`},
	"uppercase": {pattern: `^[^\p{Ll}\p{Lt}ⅰ-ⅿⓐ-ⓩ` + "\u0345" + `]+$`},

	"number":      {pattern: `^[0-9]+$`},
	"numeric":     {pattern: `^[-+]?[0-9]+(\.[0-9]+)?$`},
	"hexadecimal": {pattern: `^(0[xX])?[0-9a-fA-F]+$`},
	"hexcolor":    {pattern: `^#(` + hexDigit + `{3,4}|` + hexDigit + `{6}|` + hexDigit + `{8})$`},
	"boolean":     {pattern: `^([01tfTF]|true|True|TRUE|false|False|FALSE)$`},
	"latitude":    {pattern: `^[-+]?([1-8]?\d(\.\d+)?|90(\.0+)?)$`},
	"longitude":   {pattern: `^[-+]?((1[0-7]|[1-9]?)\d(\.\d+)?|180(\.0+)?)$`},
	"e164":        {pattern: `^\+?[1-9][0-9]{7,14}$`},
	"semver":      {pattern: semverPattern},

	"base64":       {encoding: "base64", pattern: `^[^\r\n]+$`, alone: paddedBase64(`[A-Za-z0-9+/]`)},
	"base64url":    {pattern: paddedBase64(`[\w-]`)},
	"base64rawurl": {pattern: `^([\w-]{4})*[\w-]{2,4}$`},
	"jwt":          {pattern: `^[\w-]+\.[\w-]+\.[\w-]*$`},
	"url_encoded":  {pattern: `^([^%]|%` + hexDigit + `{2})*$`},
}

func versionedUUID(version string) string {
	return `^[0-9a-f]{8}-[0-9a-f]{4}-` + version + `[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`
}

func paddedBase64(digit string) string {
	return strings.ReplaceAll(`^(D{4})*D{2}(==|D=|D{2})$`, "D", digit)
}

// textRuleOf translates a rule for strings, and reports whether it could.
func textRuleOf(r validatorRule) (spec textRule, ok bool) {
	literal := regexp.QuoteMeta(r.operand)
	first, _ := utf8.DecodeRuneInString(r.operand)
	switch r.name {
	case "startswith":
		spec.pattern = "^" + literal
	case "endswith":
		spec.pattern = literal + "$"
	case "contains":
		spec.pattern = literal
	case "containsany":
		spec.pattern = "[" + classOf(r.operand) + "]"
	case "containsrune":
		spec.pattern = regexp.QuoteMeta(string(first))
	case "startsnotwith":
		spec.excluded = "^" + literal
	case "endsnotwith":
		spec.excluded = literal + "$"
	case "excludes":
		spec.excluded = literal
	case "excludesall":
		spec.pattern = "^[^" + classOf(r.operand) + "]*$"
	case "excludesrune":
		spec.pattern = "^[^" + classOf(string(first)) + "]*$"
	case "eq_ignore_case":
		spec.pattern = inAnyCase(r.operand)
	case "ne_ignore_case":
		spec.excluded = inAnyCase(r.operand)
	case "oneofci":
		spec.pattern = inAnyCase(r.words()...)
	case "datetime":
		return layoutRule(r.operand)
	default:
		spec, ok = textRules[r.name]
		return spec, ok && r.operand == ""
	}
	return spec, r.operand != ""
}

// classOf escapes characters to stand between brackets.
var classOf = strings.NewReplacer(`\`, `\\`, `]`, `\]`, `[`, `\[`, `^`, `\^`, `-`, `\-`).Replace

// inAnyCase matches one of words as strings.EqualFold does. JavaScript has no (?i).
func inAnyCase(words ...string) string {
	var choices []string
	for _, word := range words {
		var choice strings.Builder
		for _, r := range word {
			cases := string(r)
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				cases += string(other)
			}
			if cases == string(r) {
				choice.WriteString(regexp.QuoteMeta(cases))
			} else {
				choice.WriteString("[" + cases + "]")
			}
		}
		choices = append(choices, choice.String())
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}

// calendarDay matches the days that there are, with "S" between year, month and day.
const calendarDay = `(\d{4}S((0[1-9]|1[0-2])S(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])S(29|30)|(0[13578]|1[02])S31)|` +
	`(\d\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)S02S29)`

type layoutPart struct{ layout, pattern string }

// layoutParts are the parts of a time's layout that a pattern can state. A day is one only within a whole date.
var layoutParts = []layoutPart{
	{"2006-01-02", strings.ReplaceAll(calendarDay, "S", "-")},
	{"2006/01/02", strings.ReplaceAll(calendarDay, "S", "/")},
	{"20060102", strings.ReplaceAll(calendarDay, "S", "")},
	{"2006", `\d{4}`},
	{"01", `(0[1-9]|1[0-2])`},
	{"15", `([01]\d|2[0-3])`},
	{"04", `[0-5]\d`},
	{"05Z07:00", `[0-5]\d(\.\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)`},
	{"05", `[0-5]\d`},
	{"-", "-"}, {"/", "/"}, {":", ":"}, {" ", " "}, {"T", "T"},
}

// layoutRule translates datetime=layout.
func layoutRule(layout string) (spec textRule, ok bool) {
	if layout == time.RFC3339Nano {
		layout = time.RFC3339 // both take any fraction, or none
	}
	pattern, ok := layoutPattern(layout)
	switch layout {
	case time.DateOnly:
		return textRule{format: "date", alone: pattern}, true
	case time.RFC3339:
		return textRule{format: "date-time", pattern: format.GoDateTimePattern, alone: pattern}, true
	}
	return textRule{pattern: pattern}, ok
}

func layoutPattern(layout string) (pattern string, ok bool) {
	for layout != "" {
		at := slices.IndexFunc(layoutParts, func(p layoutPart) bool { return strings.HasPrefix(layout, p.layout) })
		if at < 0 {
			return "", false
		}
		pattern, layout = pattern+layoutParts[at].pattern, layout[len(layoutParts[at].layout):]
	}
	return "^" + pattern + "$", pattern != ""
}
