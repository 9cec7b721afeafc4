package oracle

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
)

func decode(data []byte, v any, closed bool) error {
	d := json.NewDecoder(bytes.NewReader(data))
	if d.UseNumber(); closed {
		d.DisallowUnknownFields()
	}
	return d.Decode(v)
}

func encode(v any) (*jsontree.Value, error) {
	var text strings.Builder
	e := json.NewEncoder(&text)
	if e.SetEscapeHTML(false); e.Encode(v) != nil {
		return nil, errors.New("cannot be encoded")
	}
	return jsontree.Parse(text.String())
}

// A standIn teaches encoding/json a type that toolgen spells in its own way.
type standIn interface{ original() any }

// Duration stands in for time.Duration.
type Duration time.Duration

func (d Duration) original() any { return time.Duration(d) }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}

// Date stands in for a time.Time with format=date.
type Date time.Time

func (d Date) original() any { return time.Time(d) }

// MarshalText implements encoding.TextMarshaler.
func (d Date) MarshalText() ([]byte, error) { return []byte(time.Time(d).Format(time.DateOnly)), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) error {
	parsed, err := time.Parse(time.DateOnly, string(text))
	*d = Date(parsed)
	return err
}

// URL stands in for url.URL.
type URL url.URL

func (u URL) original() any { return url.URL(u) }

// MarshalText implements encoding.TextMarshaler.
func (u URL) MarshalText() ([]byte, error) { return (*url.URL)(&u).MarshalBinary() }

// UnmarshalText implements encoding.TextUnmarshaler.
func (u *URL) UnmarshalText(text []byte) error { return (*url.URL)(u).UnmarshalBinary(text) }

// Union stands in for a union, embedded in a struct whose UnmarshalJSON calls Choose.
type Union struct {
	tag     string
	variant any
}

func (u Union) original() any { return u.variant }

// Choose decodes data into the one of variants that its tag names. Each points at a struct, or at a pointer to one.
func (u *Union) Choose(data []byte, variants ...any) error {
	object := jsontree.MustParse(string(data))
	u.tag = object.Delete(discriminator).Str()
	for _, v := range variants {
		if strings.HasSuffix(strings.ToLower(reflect.TypeOf(v).String()), "."+u.tag) {
			err := decode(object.Append(nil), v, true)
			u.variant = reflect.ValueOf(v).Elem().Interface()
			return err
		}
	}
	return errors.New("no variant has the tag")
}

// MarshalJSON implements json.Marshaler.
func (u Union) MarshalJSON() ([]byte, error) {
	addressable := reflect.New(reflect.TypeOf(u.variant))
	addressable.Elem().Set(reflect.ValueOf(u.variant))
	object, err := encode(addressable.Interface())
	if err != nil {
		return nil, err
	}
	return object.Set(discriminator, jsontree.NewString(u.tag)).MarshalJSON()
}

// Code is a type with text methods, which refuse an exclamation mark.
type Code struct{ Text string }

// MarshalText implements encoding.TextMarshaler.
func (c Code) MarshalText() ([]byte, error) { return []byte(c.Text), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *Code) UnmarshalText(text []byte) error {
	if c.Text = string(text); strings.Contains(c.Text, "!") {
		return errors.New("too loud")
	}
	return nil
}

// Opaque is a type with JSON methods.
type Opaque struct{ Value any }

// MarshalJSON implements json.Marshaler.
func (o Opaque) MarshalJSON() ([]byte, error) { return json.MarshalIndent(o.Value, "", " ") }

// UnmarshalJSON implements json.Unmarshaler.
func (o *Opaque) UnmarshalJSON(data []byte) error { return decode(data, &o.Value, false) }
