package format

import "strings"

const (
	unreservedChars = letterChars + digitChars + "-._~"
	subDelimChars   = "!$&'()*+,;="
)

var (
	schemeChars   = newCharset(letterChars + digitChars + "+-.")
	regNameChars  = newCharset(unreservedChars + subDelimChars)
	userinfoChars = newCharset(unreservedChars + subDelimChars + ":")
	// The query and the fragment allow the same; the first "?" merely ends the path.
	pathChars = newCharset(unreservedChars + subDelimChars + ":@/?")
)

// validURI follows the URI rule of RFC 3986, so a scheme is required. net/url
// takes much that the rule does not, such as spaces and non-ASCII text in a path.
func validURI(s string) bool {
	scheme, rest, ok := strings.Cut(s, ":")
	if !ok || !schemeChars.matches(scheme) || !letters[scheme[0]] {
		return false
	}
	return validAfterScheme(rest)
}

// validURIReference also takes a relative reference, whose first segment has no colon.
func validURIReference(s string) bool {
	if end := strings.IndexAny(s, ":/?#"); end >= 0 && s[end] == ':' {
		return validURI(s)
	}
	return validAfterScheme(s)
}

func validAfterScheme(s string) bool {
	s, fragment, _ := strings.Cut(s, "#")
	rest, hasAuthority := strings.CutPrefix(s, "//")
	if hasAuthority {
		end := strings.IndexAny(rest, "/?")
		if end < 0 {
			end = len(rest)
		}
		if !validAuthority(rest[:end]) {
			return false
		}
		rest = rest[end:]
	}
	return validEscaped(rest, pathChars) && validEscaped(fragment, pathChars)
}

func validAuthority(s string) bool {
	if userinfo, rest, ok := strings.Cut(s, "@"); ok {
		if !validEscaped(userinfo, userinfoChars) {
			return false
		}
		s = rest
	}
	if colon := strings.LastIndexByte(s, ':'); colon >= 0 && digits.containsAll(s[colon+1:]) {
		s = s[:colon]
	}
	if literal, ok := cutBrackets(s); ok {
		return validIPvFuture(literal) || validIPv6(literal)
	}
	// Every IPv4 address is a registered name too, as far as syntax goes.
	return validEscaped(s, regNameChars)
}

func validIPvFuture(s string) bool {
	version, addr, _ := strings.Cut(s, ".")
	return version != "" && (version[0] == 'v' || version[0] == 'V') &&
		hexDigits.matches(version[1:]) && userinfoChars.matches(addr)
}

// validEscaped reports whether s has only allowed characters and percent escapes.
func validEscaped(s string, allowed *charset) bool {
	for {
		s = s[allowed.prefixLen(s):]
		if s == "" {
			return true
		}
		if len(s) < 3 || s[0] != '%' || !hexDigits.containsAll(s[1:3]) {
			return false
		}
		s = s[3:]
	}
}
