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

func validDate(s string) bool {
	if len(s) != dateLen || s[4] != '-' || s[7] != '-' {
		return false
	}
	year, yearOK := parseField(s[:4], 0, 9999)
	month, monthOK := parseField(s[5:7], 1, 12)
	day, dayOK := parseField(s[8:], 1, 31)
	if !yearOK || !monthOK || !dayOK {
		return false
	}
	// time.Date carries a day that the month lacks into the next month.
	return day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day
}

func validTime(s string) bool {
	if len(s) < len("15:04:05Z") || s[clockLen] != ':' {
		return false
	}
	local, clockOK := clockMinutes(s[:clockLen])
	second, secondOK := parseField(s[6:8], 0, 60)
	zone := s[8:]
	if zone[0] == '.' {
		n := digits.prefixLen(zone[1:])
		if n == 0 {
			return false
		}
		zone = zone[1+n:]
	}
	offset, zoneOK := offsetMinutes(zone)
	if !clockOK || !secondOK || !zoneOK {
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
	hour, hourOK := parseField(s[:2], 0, 23)
	minute, minuteOK := parseField(s[3:], 0, 59)
	return hour*60 + minute, hourOK && minuteOK
}

// parseField reads a fixed-width field of a few digits.
func parseField(field string, lowest, highest int) (int, bool) {
	n := 0
	for i := range len(field) {
		if !digits[field[i]] {
			return 0, false
		}
		n = n*10 + int(field[i]-'0')
	}
	return n, lowest <= n && n <= highest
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
