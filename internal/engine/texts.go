package engine

import (
	"encoding"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/segmentio/asm/base64"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// Bytes reads base64.
func Bytes[S ~[]E, E ~uint8](d *Decoder, v *S) {
	if data, ok := d.plainBase64(); ok {
		*v = asSlice[S](data)
	} else if s, ok := d.text(); ok {
		*v = asSlice[S](d.base64(s))
	}
}

// plainBase64 reads a long string that is base64 and nothing else. Decoding it
// shows that, so it needs no scan for escapes first. That scan costs over 100% on the workload "upload".
func (d *Decoder) plainBase64() ([]byte, bool) {
	const long = 1024
	if d.peek() != '"' || d.rule.Alternatives != nil {
		return nil, false
	}
	rest := d.src[d.pos+1:]
	n := strings.IndexByte(rest, '"')
	if n < long || d.rule.Types&schema.String == 0 || strings.Contains(rest[:long], `\`) {
		return nil, false
	}
	data, err := base64.StdEncoding.DecodeString(rest[:n])
	// The library passes over line breaks, which JSON forbids; they leave the data short.
	if err != nil || base64.StdEncoding.EncodedLen(len(data)) != n || d.rule.CheckText(rest[:n]) != "" {
		return nil, false
	}
	d.pos += n + len(`""`)
	return data, true
}

func (d *Decoder) base64(s string) []byte {
	data, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		d.problem(`must be standard base64 with padding, such as "aGk=", got ` + schema.ShowText(s))
		return nil
	}
	return data
}

// Time reads an RFC 3339 timestamp.
func Time(d *Decoder, v *time.Time) {
	closing := d.pos + 1 + format.UTCLen
	if d.rule.AnyDateTime && d.peek() == '"' && jsontext.ByteAt(d.src, closing) == '"' {
		if t, ok := format.ParseUTC(d.src[d.pos+1 : closing]); ok {
			*v, d.pos = t, closing+1
			return
		}
	}
	s, ok := d.text()
	if !ok {
		return
	}
	t, err := time.Parse(time.RFC3339, s)
	if err != nil {
		// The standard also has lower-case letters, and a leap second, which Go takes as the next.
		const second = len("2006-01-02T15:04:")
		upper, leap := strings.ToUpper(s), time.Duration(0)
		if len(upper) > second && strings.HasPrefix(upper[second:], "60") {
			upper, leap = upper[:second]+"59"+upper[second+2:], time.Second
		}
		t, err = time.Parse(time.RFC3339, upper)
		t = t.Add(leap)
	}
	*v = t
	if err != nil {
		d.problem(`must be a valid date-time, such as "2026-03-01T08:00:00Z", got ` + schema.ShowText(s))
	}
}

// Date reads a day, as its first instant in UTC.
func Date(d *Decoder, v *time.Time) {
	parse(d, v, `must be a valid date, such as "2026-03-01"`, func(s string) (time.Time, error) { return time.Parse(time.DateOnly, s) })
}

// Duration reads a duration as time.ParseDuration does.
func Duration(d *Decoder, v *time.Duration) {
	parse(d, v, `must be a duration of at most 290 years, such as "1h30m"`, time.ParseDuration)
}

// URL reads a URL.
func URL(d *Decoder, v *url.URL) {
	parse(d, v, `must be a valid URL, such as "https://example.com/a"`, func(s string) (url.URL, error) {
		u, err := url.Parse(d.copyString(s))
		if err != nil {
			return url.URL{}, err
		}
		return *u, nil
	})
}

// parse reads a string and converts it with read. want is the message if that fails.
func parse[T any](d *Decoder, v *T, want string, read func(string) (T, error)) {
	if s, ok := d.text(); ok {
		var err error
		*v, err = read(s)
		if err != nil {
			d.problem(want + ", got " + schema.ShowText(s))
		}
	}
}

// Text reads a string with v's own method.
func Text(d *Decoder, v encoding.TextUnmarshaler) {
	s, ok := d.anyText()
	if !ok {
		return
	}
	float, isFloat := v.(bigFloat)
	_, isRat := v.(bigRat)
	if (isFloat || isRat || d.rule.NumericString) && !d.withinDigitLimits(s) {
		return
	}
	if isFloat {
		float.SetPrec(uint(max(64, 4*len(s)))) // left at zero, it would keep only 19 digits
	}
	if err := v.UnmarshalText([]byte(s)); err != nil {
		d.rejected(schema.ShowText(s), err)
	}
}

// JSON reads any value with v's own method.
func JSON(d *Decoder, v json.Unmarshaler) {
	var raw json.RawMessage
	Raw(d, &raw)
	if raw == nil {
		return
	}
	text := jsontext.View(raw)
	if text[0] == '"' && d.rule.NumericString && !d.withinDigitLimits(text[1:len(text)-1]) {
		return
	}
	if jsontext.IsNumber(text) && !d.countDigits(exponentDigits(text), len(text)) {
		return
	}
	shown := strings.Clone(schema.ShowLiteral(text)) // the method may change raw
	if err := v.UnmarshalJSON(raw); err != nil {
		d.rejected(shown, err)
	}
}

// rejected reports that a type's own method refused a value.
func (d *Decoder) rejected(shown string, err error) {
	reason := strings.TrimPrefix(err.Error(), "Time.UnmarshalJSON: ") // from a struct that embeds a time
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// Its own text names Go types.
		reason = "a JSON " + mismatch.Value + " is not what is expected"
		if mismatch.Field != "" {
			reason += " at " + mismatch.Field
		}
	} else if strings.HasPrefix(reason, "math/big: ") {
		reason = "it is not a number"
	} else if at := strings.LastIndex(reason, `"): `); at >= 0 {
		reason = reason[at+len(`"): `):] // the standard library's parsers start with the calls that failed
	}
	d.problem(shown + " is not accepted: " + jsontext.Shorten(reason, 200))
}
