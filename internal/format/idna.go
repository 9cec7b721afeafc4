package format

import (
	"slices"
	"unicode"

	"golang.org/x/net/idna"
)

// validALabel reports whether a lower-case "xn--" label encodes a valid IDNA2008 label.
//
// The idna package checks the Punycode, normalization, case, hyphens, joiners and
// text direction. Its repertoire is that of UTS #46, which is wider than IDNA2008
// (it has symbols and punctuation) and lacks the other contextual rules.
func validALabel(label string) bool {
	decoded, err := idna.Registration.ToUnicode(label)
	if err != nil {
		return false
	}
	// Only the canonical spelling counts; that also rules out encoded plain ASCII.
	if encoded, err := idna.Punycode.ToASCII(decoded); err != nil || encoded != label {
		return false
	}
	runes := []rune(decoded)
	for i := range runes {
		if !allowedAt(runes, i) {
			return false
		}
	}
	return true
}

// allowedAt applies sections 2.1 and 2.6 and appendix A of RFC 5892 to label[i].
func allowedAt(label []rune, i int) bool {
	var before, after rune
	if i > 0 {
		before = label[i-1]
	}
	if i+1 < len(label) {
		after = label[i+1]
	}
	r := label[i]
	switch r {
	case '-', '\u200c', '\u200d': // their places are checked by the idna package
		return true
	case '\u06fd', '\u06fe', '\u0f0b', '\u3007': // not letters, yet valid by exception
		return true
	case '\u00b7': // middle dot, for Catalan
		return before == 'l' && after == 'l'
	case '\u0375': // Greek keraia
		return unicode.Is(unicode.Greek, after)
	case '\u05f3', '\u05f4': // Hebrew geresh and gershayim
		return unicode.Is(unicode.Hebrew, before)
	case '\u30fb': // katakana middle dot
		return slices.ContainsFunc(label, isJapanese)
	default:
		// The two sets of Arabic-Indic digits need no rule here: the
		// direction check already refuses a label that mixes them.
		return unicode.In(r, unicode.Ll, unicode.Lu, unicode.Lo, unicode.Lm, unicode.Nd, unicode.Mn, unicode.Mc) &&
			!unicode.Is(disallowed, r)
	}
}

func isJapanese(r rune) bool {
	return unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han)
}

// disallowed holds the letters and marks that sections 2.4, 2.6 and 2.9 of RFC 5892 rule out.
var disallowed = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x0640, Hi: 0x0640, Stride: 1}, // Arabic tatweel
		{Lo: 0x07fa, Hi: 0x07fa, Stride: 1}, // NKo lajanyalan
		{Lo: 0x1100, Hi: 0x11ff, Stride: 1}, // old Hangul jamo
		{Lo: 0x20d0, Hi: 0x20ff, Stride: 1}, // combining marks for symbols
		{Lo: 0x302e, Hi: 0x302f, Stride: 1}, // Hangul tone marks
		{Lo: 0x3031, Hi: 0x3035, Stride: 1}, // vertical kana repeat marks
		{Lo: 0x303b, Hi: 0x303b, Stride: 1}, // vertical ideographic iteration mark
		{Lo: 0xa960, Hi: 0xa97f, Stride: 1}, // old Hangul jamo
		{Lo: 0xd7b0, Hi: 0xd7ff, Stride: 1}, // old Hangul jamo
	},
	R32: []unicode.Range32{
		{Lo: 0x1d100, Hi: 0x1d24f, Stride: 1}, // musical notation
	},
}
