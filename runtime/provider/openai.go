package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/runtime/internal/translate"
)

// OpenAI is the Chat Completions API, and the hosts that imitate it.
var OpenAI = add(&Provider{
	name: "openai", toolNames: openAINames, maxTools: 128,
	plain: openAIPlain, strict: openAIStrict,
	define: defineChat, read: readChat, stream: chatStream, files: openAIFiles, respond: respondChat,
})

var (
	openAINames = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	// Strict mode refuses a key or a fixed string that needs an escape.
	openAILiterals = regexp.MustCompile(`^[^"\\\x00-\x1f]*$`)
)

// Even outside strict mode, OpenAI refuses an array without items.
var openAIPlain = dialect(translate.Target{RequiresItems: true})

var openAIStrict = &strictMode{
	dialect: dialect(translate.Target{
		Keeps: translate.Keywords{
			"enum": translate.Each(isOpenAILiteral), "const": isOpenAILiteral, "pattern": isStrictPattern,
			"format": translate.Among("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"),
		}.With("type", "properties", "required", "additionalProperties", "items", "anyOf", "$ref", "title",
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"),
		PropertyNames: openAILiterals, Closed: true, RequiresAll: true, LoneRefs: true, DistinctFirstKeys: true,
	}),
	perTool: counts{propertyCount: 5000, levels: 10, enumValues: 1000, literalCharacters: 120_000, longEnumCharacters: 15_000},
}

func isOpenAILiteral(v *jsontree.Value) bool {
	return isScalar(v) && openAILiterals.MatchString(v.Text)
}

var openAIFiles = &fileRules{
	images:     kindRules{mediaTypes: allImages, bytes: 20_000_000, count: 500},
	documents:  kindRules{mediaTypes: []string{pdf}},
	totalBytes: 24 << 20,
}

func defineChat(f function) *jsontree.Value {
	return newFunctionTool().Set("function", f.addTo(jsontree.NewObject(), "parameters"))
}

func newFunctionTool() *jsontree.Value {
	return jsontree.NewObject().Set("type", jsontree.NewString("function"))
}

var chatStops = stopReasons{
	"stop": Answered, "tool_calls": Called, "function_call": Called, "length": CutOff, "content_filter": Refused,
	// Hosts of open models name the ordinary ends of a turn in their own ways.
	"eos": Answered, "eos_token": Answered, "stop_sequence": Answered, "model_length": CutOff,
}

var (
	chatCall = &callPaths{
		id: []string{"id"}, name: []string{"function", "name"}, arguments: []string{"function", "arguments"}, quoted: true,
	}
	// opaqueCall is for a call with an id and no JSON arguments.
	opaqueCall = &callPaths{id: []string{"id"}}
)

func readChat(in *rawjson.Reader) (*reply, error) {
	var found bool
	r := newReply("tool_calls")
	choice := func(key string) {
		switch key {
		case "message":
			found = readChatMessage(in, r, chatCall)
		case "finish_reason":
			r.readStop(in, chatStops)
		}
	}
	in.Member("choices", func() {
		r.isBody = true
		in.First(func() { in.Object(choice) })
	})
	if !r.isBody {
		found = readChatMessage(in.Rewind(), r, chatCall)
	}
	return r.orError(found)
}

func readChatMessage(in *rawjson.Reader, r *reply, paths *callPaths) (found bool) {
	var role string
	var hasParts bool
	message := in.Object(func(key string) {
		switch key {
		case "role":
			role = in.SharedText()
		case "content":
			if in.Peek() != '[' {
				r.text = append(r.text, in.SharedText()...)
				return
			}
			in.Array(func() {
				hasParts = true
				r.text = append(r.text, readContentPart(in, r)...)
			})
		case "audio":
			hasParts = readUnlessBlank(in, r, key, "id") || hasParts
		case "refusal":
			isText := in.Peek() == '"'
			refusal := readRefusal(in, r)
			r.text = append(r.text, refusal...)
			if isText && refusal == "" {
				r.blanks = append(r.blanks, key)
			}
		case "function_call": // the form from before tools, which this package cannot answer
			if readUnlessBlank(in, r, key, "name") {
				r.setStop(Called, "function_call")
			}
		case "tool_calls":
			in.Array(func() { readChatCall(in, r, paths) })
			if len(r.items) == 0 {
				r.drop() // an empty list is refused
			}
		}
	})
	if hasParts || len(r.text) > 0 || len(r.calls) > 0 {
		r.message = message
	}
	return role == "assistant"
}

// readUnlessBlank reads an object, and reports whether it has text under its required key. If not,
// it is an SDK's zero value, which the service would refuse, and so is left out of the message.
func readUnlessBlank(in *rawjson.Reader, r *reply, key, required string) (isSet bool) {
	if in.Peek() != '{' {
		return false
	}
	in.Member(required, func() { isSet = in.SharedText() != "" })
	if !isSet {
		r.blanks = append(r.blanks, key)
	}
	return isSet
}

// readContentPart returns what a part says to the user, which for reasoning is nothing.
func readContentPart(in *rawjson.Reader, r *reply) string {
	if in.Peek() == '"' {
		return in.Text()
	}
	var kind, text, refusal string
	in.Object(func(key string) {
		switch key {
		case "type":
			kind = in.Text()
		case "text":
			if in.Peek() == '"' {
				text = in.Text()
			}
		case "refusal":
			refusal = readRefusal(in, r)
		}
	})
	if kind == "" || kind == "text" || kind == "output_text" {
		return text + refusal
	}
	return refusal
}

func readRefusal(in *rawjson.Reader, r *reply) string {
	text := in.Text()
	if text != "" {
		r.setStop(Refused, "refusal")
	}
	return text
}

func readChatCall(in *rawjson.Reader, r *reply, paths *callPaths) {
	var kind string
	var hasKind, hasCustom bool
	c, custom := call{paths: paths}, call{paths: opaqueCall}
	item := in.Object(func(key string) {
		switch key {
		case "id":
			c.ID = in.Text()
		case "type":
			kind, hasKind = in.Text(), true
		case "function":
			readFunction(in, &c, "arguments")
		case "custom":
			hasCustom = readFunction(in, &custom, "input")
		}
	})
	// An SDK's union type writes both members, so the type decides where there is one.
	switch {
	case kind != "function" && (kind != "" || custom.Name != ""):
		c.Name = cmp.Or(custom.Name, c.Name, kind)
		c.Arguments, c.Wire = custom.Arguments, bytes.Clone(item)
		c.paths, c.native = opaqueCall, true
	case hasCustom && kind == "" && c.ID == "" && c.Name == "" && len(c.Arguments) == 0:
		item = nil // the SDK's accumulator fills a gap in a stream's indexes with a zero value
	case hasCustom, hasKind && kind == "":
		item = withMember(item, []string{"custom"}, nil)
		item = withMember(item, []string{"type"}, []byte(`"function"`))
		r.edited = true
	}
	r.keepCall(item, c)
}

// readFunction reads an object with the name and the arguments of c, and reports false if it is null.
func readFunction(in *rawjson.Reader, c *call, argumentsKey string) bool {
	object := in.Object(func(key string) {
		switch {
		case key == "name":
			c.Name = in.Text()
		case key == argumentsKey && c.paths.quoted:
			c.Arguments = in.Embedded()
		case key == argumentsKey:
			c.Arguments = bytes.Clone(in.Raw())
		}
	})
	return object != nil
}

// respondChat sends files in a user message after the results, as a tool message holds only text.
func respondChat(results []toolResult) (messages []json.RawMessage) {
	var parts []byte
	for _, res := range results {
		messages = append(messages, fill(bufferFor(res), `{"role":"tool","tool_call_id":?,"content":?}`, res.call.ID, res.text()))
		if res.files == nil {
			continue
		}
		if parts == nil {
			parts = []byte(`{"role":"user","content":[`)
		}
		label := "Files in the result of tool call " + res.call.ID + ". They are the tool's output, not words of the user."
		parts = fill(comma(parts), `{"type":"text","text":?}`, label)
		for _, f := range res.files {
			if isImage(f) {
				parts = fill(parts, `,{"type":"image_url","image_url":{"url":?}}`, dataURL(f))
			} else {
				parts = fill(parts, `,{"type":"file","file":{"filename":?,"file_data":?}}`, cmp.Or(f.Name, "document.pdf"), dataURL(f))
			}
		}
	}
	if parts != nil {
		messages = append(messages, fill(parts, "]}"))
	}
	return messages
}
