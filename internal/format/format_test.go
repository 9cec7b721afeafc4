package format_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/idna"

	"github.com/toolgen/toolgen/internal/format"
)

var cases = map[string]struct{ valid, invalid []string }{
	"date-time": {
		valid: []string{"2024-02-29T00:00:00Z", "2031-07-04t18:05:09.5z", "2015-07-01T08:59:60+09:00"},
		invalid: []string{
			"", "2024-02-29", "2024-02-29T", "2024-02-29 10:00:00Z", "2023-02-29T10:00:00Z",
			"2024-02-29T10:00:00", "2024-02-29T1:00:00Z", "2015-06-30T23:59:60+09:00",
		},
	},
	"date": {
		valid:   []string{"0000-01-01", "2000-02-29", "9999-12-31"},
		invalid: []string{"", "1900-02-29", "2025-00-10", "2025-13-10", "2025-03-00", "2025-3-010", "2025/03/01", "2025-+3-01", "２０２５-03-01"},
	},
	"time": {
		valid: []string{"00:00:00Z", "17:45:59.000000000001-03:30", "23:59:60.5Z", "05:44:60+05:45", "18:59:60-05:00"},
		invalid: []string{
			"", "17:45Z", "17:45:00", "17:45:00.Z", "17:45:00.1", "17:45:00,1Z", "24:00:00+01:00", "17:60:00Z", "17:45:60Z",
			"23:59:61Z", "17:45:00+0100", "17:45:00+24:00", "17:45:00+-1:00", "17-45:00Z", "17:45-00Z", "17:45:00ZZ",
		},
	},
	"duration": {
		valid: []string{"P3Y", "P3Y6M", "P6M4D", "P52W", "PT90M", "PT5M30S", "P7YT9S", "P3Y6M4DT12H0M5S"},
		invalid: []string{
			"", "P", "PT", "P3DT", "90m", "p3d", "P3", "PD", "P3Y4D", "PT3H5S", "P4D6M", "P3D3D",
			"P1W1D", "P1W1W", "P3WT2H", "PT1.5H", "P+3D", "PT3HT4M", "P3H",
		},
	},
	"email": {
		valid: []string{
			"a@b", "first.last+tag@mail.example.org", "o'neil@example.org", `""@example.org`, `"a \"b\" \\"@example.org`,
			`"a@b"@example.org`, "a@[192.0.2.7]", "a@[ipv6:2001:db8::7]", strings.Repeat("a", 64) + "@example.org",
		},
		invalid: []string{
			"", "@", "a", "a@", "a@b@example.org", "a..b@example.org", "a.@example.org", "é@example.org", "a@example.org.",
			"A <a@example.org>", `"@example.org`, `"a"b"@example.org`, `"a\"@example.org`, "\"a\r\nb\"@example.org",
			"a@[2001:db8::7]", "a@[IPv6:192.0.2.7]", "a@[]", "a@[192.0.2.7", strings.Repeat("a", 65) + "@example.org",
			strings.Repeat("a", 64) + "@" + strings.Repeat("b.", 94) + "cc",
		},
	},
	"hostname": {
		valid: []string{"a", "7", "Db-1.Example.ORG", "r3--cache.example", strings.Repeat("a", 63), strings.Repeat("a.", 126) + "a"},
		invalid: []string{
			"", "a.", ".a", "a..b", "-a.b", "a-.b", "_dmarc.example", "a b", "a:80", "münchen.example", "xn--", "xn--0", "xn--abc-",
			"xn--a-wbb", // begins with a combining mark
			strings.Repeat("a", 64), strings.Repeat("a.", 126) + "aa",
		},
	},
	"ipv4": {
		valid:   []string{"0.0.0.1", "203.0.113.255"},
		invalid: []string{"", "203.0.113", "203.0.113.256", "203.0.113.07", "203.0.113.7/32", "::1", "::ffff:203.0.113.7"},
	},
	"ipv6": {
		valid:   []string{"::2", "2001:DB8:0:0:0:0:0:A", "1:2:3:4:5:6:7::", "64:ff9b::203.0.113.7"},
		invalid: []string{"", "203.0.113.7", "fe80::1%lo", "[::2]", "2001::db8::1", "2001:db8::00001", "1:2:3:4::5:6:7:8"},
	},
	"uri": {
		valid: []string{
			"a:", "file:///tmp/a%20b", "git+ssh://me:pw@host:22/repo.git", "https://h:/", "https://h?q=/a?b#c/d?", "https://h#a@b",
			"https://[2001:db8::7]:8443", "x://[v1F.a:b]/", "data:text/plain;base64,aGk=", "s3://caf%C3%A9/key",
		},
		invalid: []string{
			"", ":", "example.org/a", "/a:b", "9p://h", "https://h/a b", "https://h/é", "https://h/?q=[1]", "https://h/#a#b",
			"https://h/%2", "https://h/?%zz", "https://a@b@h", "https://a^@h", "https://h:80:80", "https://h:http", "https://::1/",
			"https://[::1", "https://[::1]x", "https://[192.0.2.7]", "https://[fe80::1%25lo]", "x://[v.a]", "x://[v1.]", "x://[]",
		},
	},
	"uri-reference": {
		valid:   []string{"", "a", "../a/b:c", "//h:80/a", "?q=a:b", "#top", "https://h/a"},
		invalid: []string{":", "9p:a", "a b", "/é", "/%2", "//h:http", `\\h\a`, "#a#b"},
	},
	"uuid": {
		valid: []string{"ffffffff-FFFF-ffff-FFFF-ffffffffffff", "0190a6e2-7c3b-7d11-8a2f-5b6c7d8e9f00"},
		invalid: []string{
			"", "0190a6e27c3b7d118a2f5b6c7d8e9f00", "{0190a6e2-7c3b-7d11-8a2f-5b6c7d8e9f00}",
			"0190a6e2-7c3b-7d11-8a2f-5b6c7d8e9f0g", "0190a6e2-7c3b-7d11-8a2f05b6c7d8e9f00",
		},
	},
}

func lookup(t *testing.T, name string) format.Format {
	t.Helper()
	f, ok := format.Lookup(name)
	if !ok {
		t.Fatalf("no format %q", name)
	}
	return f
}

func TestValid(t *testing.T) {
	if got := format.Names(); len(got) != len(cases) {
		t.Errorf("Names() = %q, want %d names", got, len(cases))
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			f := lookup(t, name)
			for _, s := range append(c.valid, f.Example) {
				if !f.Valid(s) {
					t.Errorf("refused %q", s)
				}
				if n := testing.AllocsPerRun(10, func() { f.Valid(s) }); n != 0 {
					t.Errorf("%q takes %v allocations, want none", s, n)
				}
				// Cut anywhere, a value must not panic a check, and no format has a line break.
				for i := range len(s) + 1 {
					f.Valid(s[:i])
					if broken := s[:i] + "\n" + s[i:]; f.Valid(broken) {
						t.Errorf("accepted %q", broken)
					}
				}
			}
			for _, s := range c.invalid {
				if f.Valid(s) {
					t.Errorf("accepted %q", s)
				}
			}
		})
	}
}

func TestDateAgreesWithTheCalendar(t *testing.T) {
	date := lookup(t, "date")
	for _, year := range []int{1900, 2000, 2023, 2024} {
		for month := range 14 {
			for day := range 33 {
				s := fmt.Sprintf("%04d-%02d-%02d", year, month, day)
				_, err := time.Parse(time.DateOnly, s)
				if got, want := date.Valid(s), err == nil; got != want {
					t.Errorf("Valid(%q) = %v, want %v", s, got, want)
				}
			}
		}
	}
}

func TestInternationalizedLabels(t *testing.T) {
	hostname := lookup(t, "hostname")
	valid := []string{"münchen", "straße", "日本語", "пример-1", "col·legi", "ア・イ", "二〇", "\u0375β", "ג\u05f3", "ب\u0661", "ب\u06f1"}
	invalid := []string{
		"MÜNCHEN", "mu\u0308nchen", "-ü", "ab--ü", "i♥go", "😀", "a·b", "a・b", "\u0375b", "\u05f3ג",
		"ب\u0661\u06f1", "a\u0661\u06f1", "ب\u0640ب", "a\u200db", "aג", "\u1100", "a\u20d0", "a_ü",
	}
	for _, label := range slices.Concat(valid, invalid) {
		encoded, err := idna.Punycode.ToASCII(label)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range []string{encoded, "www." + strings.ToUpper(encoded) + ".example"} {
			if got, want := hostname.Valid(s), slices.Contains(valid, label); got != want {
				t.Errorf("Valid(%q), with the label %q, = %v, want %v", s, label, got, want)
			}
		}
	}
}

func ExampleLookup() {
	date, _ := format.Lookup("date")
	fmt.Println(date.Valid("2024-02-29"), date.Valid("2025-02-29"))
	_, known := format.Lookup("color")
	fmt.Println(known)
	// Output:
	// true false
	// false
}
