package format

import "strings"

const (
	maxHostnameLen = 253
	maxLabelLen    = 63
	punycodePrefix = "xn--"
)

var labelChars = newCharset(letterChars + digitChars + "-")

// validHostname follows RFC 1123, and IDNA2008 for labels in Punycode.
func validHostname(s string) bool {
	if len(s) > maxHostnameLen {
		return false
	}
	for label := range strings.SplitSeq(s, ".") {
		if !validLabel(label) {
			return false
		}
	}
	return true
}

func validLabel(s string) bool {
	if len(s) > maxLabelLen || !labelChars.matches(s) || s[0] == '-' || s[len(s)-1] == '-' {
		return false
	}
	if len(s) > len(punycodePrefix) && strings.EqualFold(s[:len(punycodePrefix)], punycodePrefix) {
		return validALabel(strings.ToLower(s))
	}
	return true
}
