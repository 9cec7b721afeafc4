package validator

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// absent stands for a key that is left out.
const absent = "absent"

var awkwardStrings = []string{
	"", " ", "a", "A", "ab", "abc", "a b", "a ", "a\n", "a,b", "a.b", "a..b", "é", "éé", "É", "ß", "Ⅳ", "ⅳ", "ⓐ", "😀", "a-b", `a\b`, "a|b", "a]",
	"ask", "ASK", "aſK", "OK.", "okx", "main.go", "mainxgo", "abcdefgh", "abcdefghi", "Bearer x", "Bearerx", "true", "TRUE", "yes",

	"0", "1", "01", "-1", "+1.5", "1.", "1e3", "90", "90.1", "-180.0", "181", "٣", "0x1F", "0x", "#fff", "#ffff", "#fffff", "#00ff00aa",
	"+14155552671", "14155552671", "+04155552671", "+1415555", "1.2.3", "1.2.3-rc.1+b.01", "1.2.3-01", "v1.2.3", "01.2.3",

	"a@b", "a@b.c", "a.b@c", "a+b@example.com", "a@example.com.", "a@b.c1", "a@b.1c", "a@b.c-d", "a@[1.2.3.4]", `""@b.co`, `"a b"@b.co`,
	"é@example.com", "a@é.com", "A <a@b.co>", "a..b@b.co", "a@-b.co",

	"http://", "http://[", "http://a", "HTTPS://Example.com:8443/a?b=c#d", "https://example.com/é", "https://é.com", "https://h/?q=[1]",
	"https://h/a b", "https://h/%zz", "https://h/%41", "https://h/?q=100%", "https://h/#%", "https://h:port", "https://:80", "https://a b",
	"https://u:p@h", "https://a@b@h", "https://[::1]:80/", "https://[2001:db8::7]", "https://[1:2:3:4:5:6:7:8]", "https://[1.2.3.4]",
	"https://[::g]", "https:///a", "https://?a", "http:a", "http:", "x:#a", "x:/", "x:/a", "mailto:a@b.co", "tel:+1", "ftp://h/a",
	"file:", "file:a", "file:///", "file:///a", "FILE://h", "file://h/a", "/", "/a/b", "//a", "/%", "a/b", "*", "#a",

	"example.com", "example.com.", "1a.com", "a_b.com", "a-.com", "a.1", "xn--0.com", "xn--bcher-kva.de", strings.Repeat("a", 64),
	strings.Repeat("abcdefghi.", 25) + "com", strings.Repeat("abcdefghi.", 25) + "info", "h:80", ":80", "h:0", "h:080", "h:65535", "h:65536",

	"1.2.3.4", "1.2.3.04", "255.255.255.255", "256.1.1.1", "::", "::1", "1::", "fe80::1:2:3:4", "1:2:3:4:5:6:7:8", "1:2:3:4::5:6:7:8",
	"::ffff:1.2.3.4", "::ffff:102:304", "0:0:0:0:0:ffff:1::", "::ffff:1:2:3", "64:ff9b::1.2.3.4", "fe80::1%lo", "10.0.0.0/8", "10.0.0.1/32",
	"10.0.0.0/33", "10.0.0.0/08", "::/0", "1::/128", "1::/129", "00:1a:2B:3c:4d:5e", "00-1a-2b-3c-4d-5e", "00:1a-2b:3c:4d:5e", "001a.2b3c.4d5e",

	"00000000-0000-0000-0000-000000000000", "0190a6e2-7c3b-3d11-0a2f-5b6c7d8e9f00", "0190a6e2-7c3b-4d11-8a2f-5b6c7d8e9f00",
	"0190A6E2-7C3B-4D11-AA2F-5B6C7D8E9F00", "0190a6e2-7c3b-4d11-0a2f-5b6c7d8e9f00", "0190a6e2-7c3b-5d11-9a2f-5b6c7d8e9f00",
	"0190a6e2-7c3b-7d11-ba2f-5b6c7d8e9f00", "01ARZ3NDEKTSV4RRFFQ69G5FAV", "01arz3ndektsv4rrffq69g5fav", "81ARZ3NDEKTSV4RRFFQ69G5FAV",
	strings.Repeat("0f", 12), strings.Repeat("0f", 16), strings.Repeat("0f", 48), strings.Repeat("0f", 64), "0x" + strings.Repeat("0F", 20),

	"aGk=", "aGk", "aGl=", "aG==", "aGk=\n", "aG\r\nk=", "a+/b", "a-_b", "====", "e30.e30.", "e30.e30", "a%20b",

	"2024-02-29", "2023-02-29", "1900-02-29", "2000-02-29", "2025-04-31", "2025-1-02", "2025/12/31", "20251231", "2025-12", "2025-13",
	"09:30", "9:30", "24:00", "2025-01-31 09:30:00", "2025-01-31 09:30:00.5", "2025-01-31T09:30:00Z", "2025-01-31t09:30:00Z",
	"2025-01-31T09:30:00z", "2025-01-31T09:30:00.5+05:30", "2025-01-31T09:30:00+24:00", "2016-12-31T23:59:60Z",
}

var awkwardNumbers = []string{
	"0", "-0", "1", "-1", "2", "16", "17", "90", "91", "-180", "181", "255", "65535", "65536", "0.1", "0.5", "0.10000000001", "0.09999999999",
	"1e-400", "1e-50", "0.99999999999999999999", "1.00000000000000000001", "90.000001", "-0.0",
}

// awkward returns JSON texts to try on a value of type t.
func awkward(t reflect.Type, inString bool) []string {
	if inString {
		return quoteAll(slices.Concat(awkwardNumbers, []string{"true", "false", `""`, `"a"`}))
	}
	switch t {
	case reflect.TypeFor[time.Time]():
		return quoteAll([]string{"0001-01-01T00:00:00Z", "0001-01-01T00:00:00.000Z", "0001-01-01T01:00:00+01:00", "2025-01-31T09:30:00Z"})
	case reflect.TypeFor[time.Duration]():
		return quoteAll([]string{"0", "0s", "-0h0m", "0.0s", "0.9ns", "0.0000000001s", "0.001us", "0.0001s", "1ns", "0.5s", "0h1m"})
	case reflect.TypeFor[uuid.UUID]():
		return quoteAll(slices.DeleteFunc(slices.Clone(awkwardStrings), func(s string) bool { return len(s) != 36 }))
	case reflect.TypeFor[Mode]():
		return quoteAll([]string{"", "a", "ask"})
	case reflect.TypeFor[[]byte]():
		return quoteAll([]string{"", "aGk="})
	}
	switch t.Kind() {
	case reflect.String:
		return quoteAll(awkwardStrings)
	case reflect.Bool:
		return []string{"true", "false"}
	case reflect.Interface:
		return []string{"null", "0", `""`, "false", "[]", "{}"}
	case reflect.Pointer:
		return append(awkward(t.Elem(), false), "null")
	case reflect.Slice, reflect.Array:
		return awkwardLists(t)
	case reflect.Map:
		return []string{`{}`, `{"a":1}`, `{"ab":1}`, `{"ab":0}`, `{"a1":1}`, `{"ab":1,"cd":-1}`}
	case reflect.Struct:
		if t == reflect.TypeFor[Outer]() {
			return []string{`{}`, `{"b":{}}`, `{"b":{"a":0}}`, `{"b":{"a":1}}`}
		}
		return []string{`{}`, `{"a":0}`, `{"a":1}`, `{"a":-1}`}
	}
	return awkwardNumbers
}

// awkwardLists has each element alone, twice and after the one before it.
func awkwardLists(t reflect.Type) (lists []string) {
	elements := awkward(t.Elem(), false)
	if t.Kind() == reflect.Slice {
		lists = append(lists, "[]")
		for _, e := range elements {
			lists = append(lists, "["+e+"]")
		}
	}
	if t.Elem().Kind() == reflect.String {
		elements = elements[:3]
	}
	for i, e := range elements {
		lists = append(lists, "["+e+","+e+"]", "["+elements[max(i-1, 0)]+","+e+"]")
	}
	if t.Elem() == reflect.TypeFor[uuid.UUID]() {
		lists = append(lists, "["+elements[2]+","+strings.ToUpper(elements[2])+"]")
	}
	return slices.Compact(lists)
}

func quoteAll(texts []string) (quoted []string) {
	for _, text := range texts {
		quoted = append(quoted, quote(text))
	}
	return quoted
}

func quote(text string) string {
	data, err := json.Marshal(text)
	if err != nil {
		panic(err)
	}
	return string(data)
}

var strayRunes = []rune("019afzAFTZ.-_:/?#@%[]=+,\\\" \n\x00\x7fé\u212aİ")

// mutate makes a few small changes to text: it adds, drops or replaces a character, or takes in a part of another text.
func mutate(r *rand.Rand, text string) string {
	runes := []rune(text)
	for range 1 + r.IntN(3) {
		start := r.IntN(len(runes) + 1)
		end := min(start+r.IntN(2), len(runes))
		var insert []rune
		switch r.IntN(4) {
		case 0:
		case 1:
			other := []rune(awkwardStrings[r.IntN(len(awkwardStrings))])
			insert = other[r.IntN(len(other)+1):]
		default:
			insert = []rune{strayRunes[r.IntN(len(strayRunes))]}
		}
		runes = slices.Replace(runes, start, end, insert...)
	}
	return string(runes)
}
