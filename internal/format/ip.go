package format

import (
	"net/netip"
	"strings"
)

func validIPv4(s string) bool {
	addr, ok := parseIP(s)
	return ok && addr.Is4()
}

func validIPv6(s string) bool {
	addr, ok := parseIP(s)
	return ok && addr.Is6()
}

func parseIP(s string) (netip.Addr, bool) {
	// A zone is no part of an address, and netip would intern it.
	if strings.Contains(s, "%") {
		return netip.Addr{}, false
	}
	addr, err := netip.ParseAddr(s)
	return addr, err == nil
}

// cutBrackets returns what lies between the square brackets that enclose s.
func cutBrackets(s string) (string, bool) {
	if len(s) < 2 || s[0] != '[' || s[len(s)-1] != ']' {
		return "", false
	}
	return s[1 : len(s)-1], true
}
