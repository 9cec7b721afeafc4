package format

import (
	"fmt"
	"strings"
)

// These patterns stand for the rules of go-playground/validator that no format expresses.
// They match nothing that it refuses, and read the same in RE2 and JavaScript.

const (
	hexGroup = `[\da-fA-F]{1,4}`
	octet    = `(25[0-5]|(2[0-4]|1\d|[1-9]?)\d)`
	ipv4     = `(` + octet + `\.){3}` + octet
	label    = `[a-zA-Z\d]([a-zA-Z\d-]{0,61}[a-zA-Z\d])?`
	port     = `([1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5])`

	// A model reads all of a pattern, so one for URLs has only the common forms of IPv6 addresses.
	ipv6Host  = `\[((` + hexGroup + `:){1,4}|:)(:|(:` + hexGroup + `){1,3})\]`
	escaped   = `%[\da-fA-F]{2}`
	authority = `(([\w.~!$&'()*+,;=:@-]|` + escaped + `)*@)?(([\w.~-]|[^\x00-\x7f])+|` + ipv6Host + `)(:\d*)?`
	// afterHost ends the authority; urlRest is whatever net/url takes from there on.
	afterHost  = `($|[/?#])`
	urlRest    = `([^%\x00-\x1f\x7f]|` + escaped + `)*$`
	schemeRest = `[a-zA-Z\d+.-]*:`
	// A file URL needs a path, so this is any scheme that does not start as "file" does.
	otherScheme = `([a-eg-zA-EG-Z]|[fF][a-hj-zA-HJ-Z])` + schemeRest
)

// Patterns of addresses.
const (
	URLPattern      = `^(` + otherScheme + `(//` + authority + afterHost + `|[\w+])|file:///[\w.~])` + urlRest
	URIPattern      = `^([a-zA-Z]` + schemeRest + `(//(` + authority + `)?` + afterHost + `|/?($|[\w+.~]))|/)` + urlRest
	HTTPURLPattern  = `^[Hh][Tt][Tt][Pp][Ss]?://` + authority + afterHost + urlRest
	HTTPSURLPattern = `^[Hh][Tt][Tt][Pp][Ss]://` + authority + afterHost + urlRest
	HostPattern     = `^` + label + `(\.` + label + `)*$`
	HostPortPattern = `^(` + label + `(\.` + label + `)*)?:` + port + `$`
	IPv4Pattern     = `^` + ipv4 + `$`
	// MailDomainPattern goes with the format email, which alone takes a@b.
	MailDomainPattern = `^[^"]+\.[a-zA-Z]([^.@]*[a-zA-Z])?$`
)

// Patterns of an address of either family, and of a network.
var (
	IPPattern   = `^(` + ipv4 + `|` + ipv6() + `)$`
	CIDRPattern = `^(` + ipv4 + `/(3[0-2]|[12]?\d)|(` + ipv6() + `)/(12[0-8]|(1[01]|[1-9]?)\d))$`
)

// ipv6 matches eight groups, or at most seven around a "::".
func ipv6() string {
	forms := []string{`(H:){7}H`, `:(:|(:H){1,7})`, `(H:){1,7}:`}
	for before := 1; before < 7; before++ {
		forms = append(forms, fmt.Sprintf(`(H:){%d}(:H){1,%d}`, before, 7-before))
	}
	return strings.ReplaceAll(strings.Join(forms, "|"), "H", hexGroup)
}

// NonZeroDurationPattern goes with a duration's own pattern. It asks for a digit that is worth a nanosecond or more.
const NonZeroDurationPattern = `(^|[^.\d])0*[1-9]|\.\d{0,2}[1-9]\d*[^n\d]`

// GoDateTimePattern goes with the format date-time. Go reads neither a leap second nor a small t or z.
const GoDateTimePattern = `T\d\d:\d\d:[0-5][^z]*$`

var patternPhrases = map[string]string{
	URLPattern:             `be a URL with a scheme, such as "https://example.com/page"`,
	URIPattern:             `be a URL or a path from the root, such as "https://example.com/page" or "/page"`,
	HTTPURLPattern:         `be an http or https URL, such as "https://example.com/page"`,
	HTTPSURLPattern:        `be an https URL, such as "https://example.com/page"`,
	HostPortPattern:        `be a host and a port, such as "example.com:443"`,
	MailDomainPattern:      `be an email address with a full domain, such as "name@example.com"`,
	IPPattern:              `be an IP address, such as "192.0.2.1" or "2001:db8::1"`,
	CIDRPattern:            `be a network, such as "192.0.2.0/24"`,
	GoDateTimePattern:      `be a date and time with a capital T and Z, such as "2025-01-31T09:30:00Z"`,
	NonZeroDurationPattern: `be a duration other than zero`,
}

// PatternPhrase completes "must …" for a pattern above that is too long to show in an error.
func PatternPhrase(pattern string) (phrase string, ok bool) {
	phrase, ok = patternPhrases[pattern]
	return phrase, ok
}
