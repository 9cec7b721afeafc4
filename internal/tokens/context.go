package tokens

import (
	"unicode"
	"unicode/utf8"
)

// A class groups the characters that a tokenizer treats alike.
type class uint8

const (
	otherMark class = iota
	quote
	colon
	comma
	opening
	closing
	backslash
	underscore
	hyphen
	dot
	slash
	parenthesis
	// Those above are punctuation.
	space
	lineBreak
	digit
	lower
	upper
	nonASCII
	classes
)

var classOf = func() (table [utf8.RuneSelf]class) {
	members := map[class]string{
		quote: `"`, colon: ":", comma: ",", opening: "{[", closing: "}]", backslash: `\`, underscore: "_", hyphen: "-",
		dot: ".", slash: "/", parenthesis: "()", space: " \t", lineBreak: "\r\n", digit: "0123456789",
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	}
	for c, characters := range members {
		for _, character := range characters {
			table[character] = c
		}
	}
	return table
}()

func (c class) isPunctuation() bool { return c < space }
func (c class) isLetter() bool      { return c == lower || c == upper }

// A context is a character together with the little that matters of the text before
// it. Contexts are numbered in groups, each of which starts at one of these.
const (
	// By the class before, its own class, and whether the one before followed another of its kind.
	classPairs = 0
	// A letter within a word, by the letter before and itself: early in the word, or late.
	letterPairs = classPairs + int(classes)*int(classes)*2
	// A letter within a word in a language with accents, by its place in the word, and
	// whether the accents are those of western Europe.
	accentedWords = letterPairs + 26*26*2
	// A letter or digit of an identifier such as a hash or base64, by the class before and its own.
	randomText = accentedWords + (longWord+1)*2
	// A digit after a digit, by whether it starts a new group of three.
	digitRuns = randomText + 3*3*2
	// An ASCII character for the fourth time or more in a row, by its class.
	repeats = digitRuns + 2
	// Any other character, by its block of Unicode.
	blocks = repeats + int(classes)

	// Contexts is how many there are.
	Contexts = blocks + blockCount
)

const (
	lateInWord = 4
	longWord   = 10
	// accentReach is for how many words an accented letter marks the text as not English.
	accentReach = 30
	// randomSwitches is how many changes between letters, cases and digits mark a word as random.
	randomSwitches = 3
)

// A Scanner follows a text, and gives each character's context. The zero value is at the start of a text.
type Scanner struct {
	last      rune
	lastClass class
	// run counts the characters in a row of the last one's kind: letters, digits, punctuation or spaces.
	run int
	// repeated counts how often the last character has followed itself.
	repeated int
	// switches counts the signs of randomness in the current word.
	switches int
	// accented counts down the words since the last accented letter.
	accented int
	// western is set if that letter was in Latin-1.
	western bool
}

// Next returns the context of the text's next character.
func (s *Scanner) Next(r rune) int {
	if r >= utf8.RuneSelf {
		if isAccentedLatin(r) {
			s.accented, s.western = accentReach, r <= unicode.MaxLatin1
		}
		s.last, s.lastClass, s.run, s.repeated, s.switches = r, nonASCII, 1, 0, 0
		return blocks + blockOf(r)
	}
	s.repeated++
	if r != s.last {
		s.repeated = 0
	}
	current := classOf[r]
	context := classPairs + (int(s.lastClass)*int(classes)+int(current))*2 + oneIf(s.run > 1)
	switch {
	case current >= digit && s.lastClass >= digit && s.lastClass != nonASCII:
		context = s.withinWord(r, current, context)
	case current == s.lastClass || current.isPunctuation() && s.lastClass.isPunctuation():
		s.run++
	case current.isLetter() && s.lastClass == backslash:
		// The letter of an escape, such as \n, is no part of the word after it.
		current, s.run = lineBreak, 1
	default:
		s.run, s.switches = 1, 0
		if current == space && s.accented > 0 {
			s.accented--
		}
	}
	if s.repeated >= 3 && current != digit {
		context = repeats + int(current)
	}
	s.last, s.lastClass = r, current
	return context
}

// withinWord returns the context of a letter or digit that follows another.
func (s *Scanner) withinWord(r rune, current class, classPair int) int {
	if current == digit && s.lastClass == digit {
		s.run++
		return digitRuns + oneIf(s.run%3 == 1)
	}
	// A tokenizer splits where digits start or end, and before the capital in camelCase.
	splits := current == digit || s.lastClass == digit || current == upper && s.lastClass == lower
	if splits {
		// The words of camelCase are longer than the runs in random text.
		if s.run < 4 {
			s.switches++
		} else if s.switches > 0 && s.lastClass == lower {
			s.switches--
		}
		s.run = 0
	}
	s.run++
	switch {
	case s.switches >= randomSwitches:
		return randomText + (int(s.lastClass-digit)*3+int(current-digit))*2 + oneIf(s.run > 2)
	case splits || current == upper:
		return classPair
	case s.accented > 0:
		return accentedWords + min(s.run, longWord)*2 + oneIf(s.western)
	}
	return letterPairs + (alphabetIndex(s.last)*26+alphabetIndex(r))*2 + oneIf(s.run > lateInWord)
}

func alphabetIndex(letter rune) int { return int((letter | ('a' - 'A')) - 'a') }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func isAccentedLatin(r rune) bool { return 0xC0 <= r && r < 0x250 && r != '×' && r != '÷' }

// Blocks are small among the alphabets, where neighbouring languages differ much,
// and larger among the rest. Those of Han characters follow their radicals, and so
// tell simplified from traditional ones.
const (
	smallBlock, smallBlocksEnd = 16, 0x700
	largeBlock, largeBlocksEnd = 128, 0x10000

	smallBlocks = smallBlocksEnd / smallBlock
	largeBlocks = (largeBlocksEnd - smallBlocksEnd) / largeBlock
	emojiBlock  = smallBlocks + largeBlocks
	rareBlock   = emojiBlock + 1
	blockCount  = rareBlock + 1
)

func blockOf(r rune) int {
	switch {
	case r < smallBlocksEnd:
		return int(r / smallBlock)
	case r < largeBlocksEnd:
		return smallBlocks + int((r-smallBlocksEnd)/largeBlock)
	case 0x1F000 <= r && r < 0x1FB00:
		return emojiBlock
	}
	return rareBlock
}
