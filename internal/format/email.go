package format

import "strings"

const (
	maxEmailLen     = 254
	maxLocalPartLen = 64
)

var atomChars = newCharset(letterChars + digitChars + "!#$%&'*+-/=?^_`{|}~")

// validEmail follows the Mailbox rule and the size limits of RFC 5321. net/mail
// reads message headers, which also allow names, comments and non-ASCII text.
func validEmail(s string) bool {
	at := strings.LastIndexByte(s, '@')
	if len(s) > maxEmailLen || at < 1 || at > maxLocalPartLen {
		return false
	}
	local, domain := s[:at], s[at+1:]
	return (validDotString(local) || validQuotedString(local)) && validMailDomain(domain)
}

func validDotString(s string) bool {
	for atom := range strings.SplitSeq(s, ".") {
		if !atomChars.matches(atom) {
			return false
		}
	}
	return true
}

func validQuotedString(s string) bool {
	if len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' {
		return false
	}
	escaped := false
	for i := 1; i < len(s)-1; i++ {
		c := s[i]
		if c < ' ' || c > '~' || (c == '"' && !escaped) {
			return false
		}
		escaped = c == '\\' && !escaped
	}
	return !escaped
}

func validMailDomain(s string) bool {
	literal, ok := cutBrackets(s)
	if !ok {
		return validHostname(s)
	}
	if tag, addr, ok := strings.Cut(literal, ":"); ok {
		return strings.EqualFold(tag, "IPv6") && validIPv6(addr)
	}
	return validIPv4(literal)
}
