package format

// validUUID takes the 8-4-4-4-12 form of RFC 4122, of any version and variant.
func validUUID(s string) bool {
	return len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' &&
		hexDigits.containsAll(s[:8]) && hexDigits.containsAll(s[9:13]) && hexDigits.containsAll(s[14:18]) &&
		hexDigits.containsAll(s[19:23]) && hexDigits.containsAll(s[24:])
}
