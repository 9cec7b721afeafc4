package format

import (
	"strings"
	"time"
)

// These follow RFC 3339. time.Parse does not: it refuses leap seconds and a
// lower-case "t" or "z", and takes a one-digit hour or a comma before the fraction.
// Even to read just the date and the clock, it costs over 10% on the "patterns" workload of examples/bench.

const (
	dateLen       = len("2006-01-02")
	clockLen      = len("15:04")
	minutesPerDay = 24 * 60
)

func validDateTime(s string) bool {
	return len(s) > dateLen && (s[dateLen] == 'T' || s[dateLen] == 't') &&
		validDate(s[:dateLen]) && validTime(s[dateLen+1:])
}

// UTCLen is the length of a date-time of the usual form.
const UTCLen = len("2006-01-02T15:04:05Z")

// ParseUTC reads a date-time of the usual form. ok is false for any other.
// Leaving these to time.Parse costs 10% on arguments with many timestamps.
func ParseUTC(s string) (t time.Time, ok bool) {
	if len(s) != UTCLen || s[10] != 'T' || s[13] != ':' || s[16] != ':' || s[19] != 'Z' {
		return t, false
	}
	year, month, day, ok := parseDate(s[:dateLen])
	hour, minute, second := twoDigits(s[11:]), twoDigits(s[14:]), twoDigits(s[17:])
	if !ok || hour > 23 || minute > 59 || second > 59 {
		return t, false
	}
	return time.Date(year, time.Month(month), day, hour, minute, second, 0, time.UTC), true
}

// AppendUTC is t.UTC().AppendText, and ok is false where that fails. Leaving
// these to package time costs 15% on results with many timestamps.
func AppendUTC(dst []byte, t time.Time) (_ []byte, ok bool) {
	t = t.UTC()
	year, month, day := t.Date()
	if year < 0 || year > 9999 {
		return dst, false
	}
	hour, minute, second := t.Clock()
	dst = append(dst, "0000-00-00T00:00:00"...)
	text := dst[len(dst)-len("0000-00-00T00:00:00"):]
	put := func(at, n int) { text[at], text[at+1] = '0'+byte(n)/10, '0'+byte(n)%10 }
	put(0, year/100)
	put(2, year%100)
	put(5, int(month))
	put(8, day)
	put(11, hour)
	put(14, minute)
	put(17, second)
	if nanos := t.Nanosecond(); nanos != 0 {
		dst = append(dst, '.')
		for ; nanos != 0; nanos = nanos % 1e8 * 10 {
			dst = append(dst, '0'+byte(nanos/1e8))
		}
	}
	return append(dst, 'Z'), true
}

func validDate(s string) bool {
	_, _, _, ok := parseDate(s)
	return ok
}

func parseDate(s string) (year, month, day int, ok bool) {
	if len(s) != dateLen || s[4] != '-' || s[7] != '-' {
		return 0, 0, 0, false
	}
	century, year := twoDigits(s), twoDigits(s[2:])
	month, day = twoDigits(s[5:]), twoDigits(s[8:])
	if century > 99 || year > 99 || month < 1 || month > 12 || day < 1 || day > 31 {
		return 0, 0, 0, false
	}
	year += 100 * century
	// time.Date carries a day that the month lacks into the next month.
	ok = day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
	return year, month, day, ok
}

func validTime(s string) bool {
	if len(s) < len("15:04:05Z") || s[clockLen] != ':' {
		return false
	}
	local, clockOK := clockMinutes(s[:clockLen])
	second := twoDigits(s[6:])
	zone := s[8:]
	if zone[0] == '.' {
		n := digits.prefixLen(zone[1:])
		if n == 0 {
			return false
		}
		zone = zone[1+n:]
	}
	offset, zoneOK := offsetMinutes(zone)
	if !clockOK || second > 60 || !zoneOK {
		return false
	}
	// A leap second can only end the last minute of a UTC day.
	return second < 60 || (local-offset+minutesPerDay)%minutesPerDay == minutesPerDay-1
}

// offsetMinutes reads "Z", "+hh:mm" or "-hh:mm".
func offsetMinutes(s string) (int, bool) {
	switch {
	case s == "Z" || s == "z":
		return 0, true
	case strings.HasPrefix(s, "+"):
		return clockMinutes(s[1:])
	case strings.HasPrefix(s, "-"):
		minutes, ok := clockMinutes(s[1:])
		return -minutes, ok
	}
	return 0, false
}

// clockMinutes reads "hh:mm".
func clockMinutes(s string) (int, bool) {
	if len(s) != clockLen || s[2] != ':' {
		return 0, false
	}
	hour, minute := twoDigits(s), twoDigits(s[3:])
	return hour*60 + minute, hour <= 23 && minute <= 59
}

// twoDigits returns the number that s starts with, or 100 if its first two bytes are not digits.
func twoDigits(s string) int {
	tens, ones := s[0]-'0', s[1]-'0'
	if tens > 9 || ones > 9 {
		return 100
	}
	return int(tens)*10 + int(ones)
}

// validDuration follows appendix A of RFC 3339, which is narrower than ISO 8601:
// no sign, no fractions, weeks alone, and no unit left out between two others.
func validDuration(s string) bool {
	s, ok := strings.CutPrefix(s, "P")
	if !ok {
		return false
	}
	date, clock, hasClock := strings.Cut(s, "T")
	if !hasClock {
		return validAmounts(date, "YMD") || validAmounts(date, "W")
	}
	return (date == "" || validAmounts(date, "YMD")) && validAmounts(clock, "HMS")
}

// validAmounts reports whether s is one or more numbers, each with a unit, and
// those units follow one another in units, with none skipped.
func validAmounts(s, units string) bool {
	for first := true; ; first = false {
		n := digits.prefixLen(s)
		if n == 0 || n == len(s) {
			return false
		}
		at := strings.IndexByte(units, s[n])
		if at < 0 || (at > 0 && !first) {
			return false
		}
		s, units = s[n+1:], units[at+1:]
		if s == "" {
			return true
		}
	}
}
