package format

const (
	digitChars  = "0123456789"
	letterChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	digits    = newCharset(digitChars)
	hexDigits = newCharset(digitChars + "abcdefABCDEF")
	letters   = newCharset(letterChars)
)

// A charset is a set of ASCII characters, indexed by byte.
type charset [256]bool

func newCharset(chars string) *charset {
	var set charset
	for i := range len(chars) {
		set[chars[i]] = true
	}
	return &set
}

// prefixLen returns the length of the longest prefix of s that is within the set.
func (set *charset) prefixLen(s string) int {
	n := 0
	for n < len(s) && set[s[n]] {
		n++
	}
	return n
}

// containsAll reports whether s has nothing outside the set.
func (set *charset) containsAll(s string) bool { return set.prefixLen(s) == len(s) }

// matches reports whether s is one or more characters of the set.
func (set *charset) matches(s string) bool { return s != "" && set.containsAll(s) }
