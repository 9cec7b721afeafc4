package engine

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"
	"unsafe"

	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/schema"
)

// WriteString writes a string.
func WriteString[T ~string](e *Encoder, v T) { e.string(string(v)) }

func (e *Encoder) string(s string) {
	// A character has one to four bytes. If both extremes are sure to pass, so is s.
	if r := e.rule; !r.Unconstrained && (!r.Length.Has(len(s)) || !r.Length.Has((len(s)+3)/4)) {
		// Invalid UTF-8 is replaced as it is written, so only the finished text can be judged.
		if r.Base64 || !jsontext.ValidUTF8(s) || !r.PassesText(s) {
			e.needsRecheck = true
		}
	}
	if w := jsontext.Spare(e.buf); w != nil && jsontext.IsBrief(s) && jsontext.BriefOf(s).IsPlain() {
		if len(s) > 8 {
			jsontext.CopyEnds[[8]byte](w, 1, s)
		} else {
			jsontext.CopyEnds[[4]byte](w, 1, s)
		}
		w[0], w[1+len(s)] = '"', '"'
		e.wrote(len(s) + len(`""`))
		return
	}
	start := len(e.buf)
	if spare := e.buf[start:cap(e.buf)]; len(spare) > len(s)+16 {
		n, ascii := jsontext.CopyPlain(spare[1:], s)
		if n == len(s) {
			spare[0], spare[1+n] = '"', '"'
			e.wrote(n + len(`""`))
			e.hasUnicode = e.hasUnicode || !ascii
			return
		}
	}
	var ascii bool
	e.buf, ascii = jsontext.AppendUnverified(e.buf, s)
	e.hasUnicode = e.hasUnicode || !ascii
}

// WriteBool writes a boolean.
func WriteBool[T ~bool](e *Encoder, v T) {
	e.needsRecheck = e.needsRecheck || e.rule.NeedsWholeValue
	if v {
		e.buf = append(e.buf, "true"...)
	} else {
		e.buf = append(e.buf, "false"...)
	}
}

// WriteInt writes an integer.
func WriteInt[T Integer](e *Encoder, v T) {
	n := int64(v)
	overflows := (n < 0) != (v < 0)
	if w := jsontext.Spare(e.buf); w != nil && !overflows && e.rule.Ints.Has(n) {
		if uint64(n) < jsontext.SmallLimit {
			e.wrote(jsontext.PutSmall(w, 0, uint64(n)))
		} else {
			e.wrote(jsontext.PutInt(w, n))
		}
		return
	}
	start := len(e.buf)
	e.buf = appendInt(e.buf, v)
	if overflows || !e.rule.Ints.Has(n) {
		e.checkNumber(start)
	}
}

func appendInt[T Integer](dst []byte, v T) []byte {
	if v < 0 {
		return strconv.AppendInt(dst, int64(v), 10)
	}
	return strconv.AppendUint(dst, uint64(v), 10)
}

// WriteFloat writes a floating-point number.
func WriteFloat[T Floating](e *Encoder, v T) {
	e.float(float64(v), int(8*unsafe.Sizeof(v)))
}

func (e *Encoder) float(f float64, bitSize int) {
	if w := jsontext.Spare(e.buf); w != nil && bitSize == 64 && e.rule.Floats.Has(f) {
		if n := jsontext.PutRound(w, f); n > 0 {
			e.wrote(n)
			return
		}
	}
	start := len(e.buf)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		e.Fail(fmt.Sprintf("is %v, which JSON has no number for", f))
		return
	}
	e.buf = jsontext.AppendFloat(e.buf, f, bitSize)
	if !e.rule.Unconstrained && (bitSize == 32 || !e.rule.Floats.Has(f)) {
		e.checkNumber(start)
	}
}

// checkNumber checks the number written from start on.
func (e *Encoder) checkNumber(start int) {
	n := jsontext.ParseDecimal(jsontext.View(e.buf[start:]))
	if !n.InLimits() || !e.rule.PassesNumber(n) {
		e.needsRecheck = true
	}
}

// WriteNumber writes a number with all its digits. The zero value is 0.
func WriteNumber(e *Encoder, v json.Number) {
	if v == "" {
		v = "0"
	}
	if !jsontext.IsNumber(string(v)) {
		e.Fail("is " + schema.ShowText(string(v)) + ", which is not a number")
		return
	}
	start := len(e.buf)
	e.buf = append(e.buf, v...)
	e.checkNumber(start)
}

// WriteBytes writes base64.
func WriteBytes[S ~[]E, E ~uint8](e *Encoder, v S) {
	start := len(e.buf) + 1
	e.buf = base64.StdEncoding.AppendEncode(append(e.buf, '"'), asSlice[[]byte](v))
	e.endText(start)
}

// endText closes and checks a string that needs no escapes, written from start on.
func (e *Encoder) endText(start int) {
	if !e.rule.Unconstrained && e.rule.CheckText(jsontext.View(e.buf[start:])) != "" {
		e.needsRecheck = true
	}
	e.buf = append(e.buf, '"')
}

// WriteTime writes an RFC 3339 timestamp.
func WriteTime(e *Encoder, v time.Time) {
	start := len(e.buf) + 1
	buf, ok := appendTime(append(e.buf, '"'), v)
	if !ok {
		e.Fail("is a time that RFC 3339 cannot write: " + v.String())
		return
	}
	e.buf = buf
	if e.rule.AnyDateTime {
		e.buf = append(e.buf, '"')
	} else {
		e.endText(start)
	}
}

func appendTime(dst []byte, v time.Time) (_ []byte, ok bool) {
	// The format has no seconds in an offset, and the instant must not move.
	if _, offset := v.Zone(); offset == 0 || offset%60 != 0 {
		return format.AppendUTC(dst, v)
	}
	dst, err := v.AppendText(dst)
	return dst, err == nil
}

// WriteDuration writes a duration as time.ParseDuration reads it.
func WriteDuration(e *Encoder, v time.Duration) { e.string(v.String()) }

// WriteText writes a string with v's own method.
func WriteText(e *Encoder, v encoding.TextMarshaler) {
	e.inMethod = true
	text, err := v.MarshalText()
	e.inMethod = false
	if err != nil {
		e.Fail("cannot be written: " + err.Error())
		return
	}
	e.string(jsontext.View(text))
}

// WriteJSON writes any value with v's own method.
func WriteJSON(e *Encoder, v json.Marshaler) {
	e.inMethod = true
	text, err := v.MarshalJSON()
	e.inMethod = false
	if err != nil {
		e.Fail("cannot be written: " + err.Error())
		return
	}
	if problems := Check(jsontext.View(text), schema.Anything, ResultOptions); problems != nil {
		why := schema.ShowText(string(text)) // a caller's advice on syntax is of no use here
		if json.Valid(text) {
			why = Describe(problems, "; ")
		}
		e.Fail("is not valid JSON: " + why)
		return
	}
	out := bytes.NewBuffer(e.buf)
	_ = json.Compact(out, text) // it has just been checked
	e.buf = out.Bytes()
}

// Quote starts a value that the ",string" option puts inside a string. The
// caller writes the value and passes the result to [Encoder.Unquote].
func (e *Encoder) Quote() QuoteStart {
	start := QuoteStart{e.Len(), e.rule}
	e.rule = schema.Anything
	return start
}

// A QuoteStart is where a quoted value starts.
type QuoteStart struct {
	start int
	rule  *schema.Rule
}

// Unquote ends what [Encoder.Quote] started.
func (e *Encoder) Unquote(q QuoteStart) {
	text := string(Written(e)[q.start:])
	e.truncate(q.start)
	e.rule = q.rule
	e.string(text)
}
