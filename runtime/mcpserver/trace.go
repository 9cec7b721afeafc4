package mcpserver

import (
	"bytes"

	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime/tracecontext"
)

// traceFields returns the trace context in the call's _meta. A field that is no string counts as absent.
func (c *call) traceFields() tracecontext.Fields {
	if c.viaSDK != nil {
		field := func(key string) string {
			text, _ := c.viaSDK.Params.Meta[key].(string)
			return text
		}
		return tracecontext.Fields{
			Parent:  field(tracecontext.ParentKey),
			State:   field(tracecontext.StateKey),
			Baggage: field(tracecontext.BaggageKey),
		}
	}

	var fields tracecontext.Fields
	if !mayHaveTrace(c.request.Meta) {
		return fields
	}
	in := rawjson.NewReader(c.request.Meta)
	in.Object(func(key string) {
		switch key {
		case tracecontext.ParentKey:
			fields.Parent, _ = rawjson.Unquote(in.Raw())
		case tracecontext.StateKey:
			fields.State, _ = rawjson.Unquote(in.Raw())
		case tracecontext.BaggageKey:
			fields.Baggage, _ = rawjson.Unquote(in.Raw())
		}
	})
	return fields
}

// mayHaveTrace saves most calls a second reading of their _meta. A key may be written with escapes.
func mayHaveTrace(meta []byte) bool {
	return bytes.Contains(meta, []byte(tracecontext.ParentKey)) ||
		bytes.Contains(meta, []byte(tracecontext.BaggageKey)) ||
		bytes.Contains(meta, []byte(`\u`))
}
