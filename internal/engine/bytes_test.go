package engine

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

func run(schemaText, args string, call func(*Decoder, *Encoder)) ([]byte, []Problem) {
	var e Encoder
	e.start(schema.Anything)
	p := &Plan{DecodeRule: schema.Compile(jsontree.MustParse(schemaText)), DecodeOptions: *lenient, Function: Bind(func(d *Decoder) bool {
		call(d, &e)
		return true
	}, nil)}
	_, problems := p.Decode(context.Background(), []byte(args))
	if problems != nil {
		return nil, problems
	}
	result, _ := e.finish(schema.Anything)
	return result, nil
}

// Long base64 is decoded before it is scanned, and must still be read as encoding/json reads it.
func TestLongBase64(t *testing.T) {
	const rule = `{"type":"string","contentEncoding":"base64","maxLength":2100}`
	text := base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{0xff, 0xfe, 7, 99, 200}, 301))
	read := func(args string) (got []byte, problems []Problem) {
		_, problems = run(rule, args, func(d *Decoder, _ *Encoder) { Bytes(d, &got) })
		return got, problems
	}
	for _, at := range []int{0, 1500, len(text)} {
		for _, extra := range []string{"", "\n", "\r\n\r\n", `\n`, `\"`, `\/\/\/\/`, `\u0041AAA`, "=", " ", "é", "\x00", "AAAA", "-_-_"} {
			args := `"` + text[:at] + extra + text[at:] + `"`
			var want []byte
			err := json.Unmarshal([]byte(args), &want)
			if got, problems := read(args); (err == nil) != (problems == nil) || err == nil && !bytes.Equal(got, want) {
				t.Errorf("%q at %d: got %v, where encoding/json gives %v", extra, at, problems, err)
			}
		}
	}
	if _, problems := read(`"` + strings.Repeat("A", 2104) + `"`); len(problems) != 1 || !strings.Contains(problems[0].Message, "at most 2100") {
		t.Errorf("too long: got %v", problems)
	}
}

// A short result shares an allocation with the call's strings.
func TestChangingAResultChangesNoArgument(t *testing.T) {
	for range 3 {
		var kept string
		result, _ := run(`{}`, `"argument"          `, func(d *Decoder, e *Encoder) {
			String(d, &kept)
			WriteInt(e, 12345)
		})
		if string(result) != "12345" {
			t.Fatalf("got %s", result)
		}
		clear(result[:cap(result)])
		if kept != "argument" {
			t.Fatalf("the argument became %q", kept)
		}
	}
}
