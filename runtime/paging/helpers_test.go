package paging_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/paging"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func constant(name, outputSchema string, result any) runtime.Tool {
	tool := runtime.NewTool(name, "Returns a constant.", nil, func(context.Context, json.RawMessage) (any, error) { return result, nil })
	if outputSchema != "" {
		tool.OutputSchema = json.RawMessage(outputSchema)
	}
	return tool
}

type row struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

const rowsSchema = `{"type":"array","items":{"type":"object","properties":{"id":{"type":"integer"},"text":{"type":"string"}},` +
	`"required":["id","text"],"additionalProperties":false}}`

func rows(n int) []row {
	all := make([]row, n)
	for i := range all {
		all[i] = row{i, fmt.Sprint("the row numbered ", i)}
	}
	return all
}

func registryOf(tools []runtime.Tool, options ...runtime.Option) *runtime.Registry {
	reg := runtime.NewRegistry(options...)
	must(0, reg.Register(tools...))
	return reg
}

func paged(budget int, tools ...runtime.Tool) *runtime.Registry {
	return must(paging.Registry(registryOf(tools), &paging.Options{Budget: budget}))
}

type note struct {
	Note, Handle string
	Omitted      []omission
	Partial      json.RawMessage
}

type omission struct {
	Pointer, KeyPointer, Unit string
	Start, End                int
}

type answer struct {
	Value   json.RawMessage
	Total   int
	Omitted []omission
}

// splitNote takes a shortened result apart. The handle is "" for a whole one.
func splitNote(text []byte) (value []byte, n note) {
	const plain, escaped = `"_shortened":{"note":"Parts were`, `\n{\"_shortened\":{\"note\":`
	if i := bytes.LastIndex(text, []byte(escaped)); i >= 0 && text[0] == '"' {
		var line string
		must(0, json.Unmarshal(append([]byte(`"`), text[i:]...), &line))
		_, n = splitNote([]byte(strings.TrimSpace(line)))
		return append(text[:i:i], '"'), n
	}
	i := bytes.LastIndex(text, []byte(plain))
	if i < 0 {
		return text, n
	}
	must(0, json.NewDecoder(bytes.NewReader(text[i+len(`"_shortened":`):])).Decode(&n))
	if n.Partial != nil {
		return n.Partial, n
	}
	before := string(text[:i])
	if text[0] == '[' {
		before = strings.TrimSuffix(before, "{")
	}
	return []byte(strings.TrimSuffix(before, ",") + string(text[len(text)-1])), n
}

func handleOf(ctx context.Context, reg *runtime.Registry, tool string) string {
	_, n := splitNote(must(reg.Call(ctx, tool, nil)).JSON)
	if n.Handle == "" {
		panic("the result of " + tool + " has no handle")
	}
	return n.Handle
}

// readResult calls the tool with the handle and more arguments, which are written without their braces.
func readResult(ctx context.Context, reg *runtime.Registry, handle, more string) (runtime.Result, error) {
	args := `{"handle":"` + handle + `"`
	if more != "" {
		args += "," + more
	}
	return reg.Call(ctx, paging.ReadTool, []byte(args+"}"))
}

// validator compiles a schema with a library that shares no code with toolgen's checker.
func validator(schema []byte) func(value []byte) error {
	c := jsonschema.NewCompiler()
	c.AssertFormat()
	must(0, c.AddResource("schema.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(schema)))))
	compiled := must(c.Compile("schema.json"))
	return func(value []byte) error {
		return compiled.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(value))))
	}
}

// A reader rebuilds a result as a model could, from nothing but what it is sent.
type reader struct {
	t      testing.TB
	reg    *runtime.Registry
	budget int
	handle string
}

// readAll calls a tool and returns what was sent, and the result that it leads to.
func readAll(t testing.TB, reg *runtime.Registry, tool string, budget int) (sent, rebuilt []byte) {
	t.Helper()
	sent = must(reg.Call(t.Context(), tool, nil)).JSON
	r := reader{t: t, reg: reg, budget: budget}
	r.checkMessage(sent)
	value, n := splitNote(sent)
	r.handle = n.Handle
	return sent, r.complete("", 0, value, n.Omitted)
}

func (r *reader) checkMessage(text []byte) {
	if got := tokens.Estimate(text); got > r.budget || !json.Valid(text) {
		r.t.Fatalf("a message has %d tokens for a budget of %d, or is not JSON: %s", got, r.budget, text)
	}
}

// read returns the value at pointer from start on. offset is where that value starts
// in the whole result, and next is where its element at start does.
func (r *reader) read(pointer string, start, offset, next int) []byte {
	more := fmt.Sprintf(`"pointer":%s,"start":%d`, must(json.Marshal(pointer)), start)
	res, err := readResult(r.t.Context(), r.reg, r.handle, more)
	if err != nil {
		r.t.Fatalf("%s: %v", more, err)
	}
	r.checkMessage(res.JSON)
	var a answer
	must(0, json.Unmarshal(res.JSON, &a))
	return r.completeFrom(pointer, start, offset, next, a.Value, a.Omitted)
}

func (r *reader) complete(pointer string, offset int, value []byte, omitted []omission) []byte {
	return r.completeFrom(pointer, 0, offset, offset+1, value, omitted)
}

// completeFrom fills in what an excerpt of the value at pointer lacks. The offsets
// come from the lengths of what has been rebuilt so far.
func (r *reader) completeFrom(pointer string, start, offset, next int, value []byte, omitted []omission) []byte {
	if len(omitted) == 0 || !bytes.ContainsAny(value[:1], `"[{`) {
		return value
	}
	var own, longKey *omission
	for i, o := range omitted {
		switch {
		case o.KeyPointer == "@"+strconv.Itoa(next):
			longKey = &omitted[i]
		case o.KeyPointer == "" && (o.Pointer == pointer || o.Pointer == "@"+strconv.Itoa(offset)):
			own = &omitted[i]
		}
	}
	opening, closing := value[:1], value[len(value)-1:]
	inside := value[1 : len(value)-1]
	if value[0] != '"' {
		inside = r.completeChildren(pointer, start, offset, next, value, omitted)
	}
	if longKey != nil {
		key := r.read(longKey.KeyPointer, 0, next, next+1)
		at := next + len(key) + 1
		inside = fmt.Appendf(nil, "%s:%s", key, r.read(longKey.Pointer, 0, at, at+1))
	}
	if own == nil {
		return bytes.Join([][]byte{opening, inside, closing}, nil)
	}
	var comma []byte
	if value[0] != '"' && len(inside) > 0 {
		comma = []byte(",")
	}
	rest := r.read(own.Pointer, own.Start, offset, next+len(inside)+len(comma))
	if own.Unit == "digits" {
		return bytes.Join([][]byte{inside, bytes.Trim(rest, `"`)}, nil)
	}
	return bytes.Join([][]byte{opening, inside, comma, rest[1:]}, nil)
}

var escapeStep = strings.NewReplacer("~", "~0", "/", "~1")

func (r *reader) completeChildren(pointer string, start, offset, next int, value []byte, omitted []omission) []byte {
	decoder := json.NewDecoder(bytes.NewReader(value))
	must(decoder.Token())
	var out []byte
	for position := start; decoder.More(); position++ {
		if position > start {
			out = append(out, ',')
		}
		step := strconv.Itoa(position)
		if value[0] == '{' {
			from := decoder.InputOffset()
			step = escapeStep.Replace(must(decoder.Token()).(string))
			out = append(out, bytes.TrimPrefix(value[from:decoder.InputOffset()], []byte(","))...)
			out = append(out, ':')
		}
		var child json.RawMessage
		must(0, decoder.Decode(&child))
		childPointer, childOffset := pointer+"/"+step, next+len(out)
		if fromOffset := "@" + strconv.Itoa(offset) + "/" + step; mentions(omitted, fromOffset) {
			childPointer = fromOffset
		}
		out = append(out, r.complete(childPointer, childOffset, child, omitted)...)
	}
	return out
}

// mentions reports whether a part is omitted at or under pointer.
func mentions(omitted []omission, pointer string) bool {
	for _, o := range omitted {
		if o.Pointer == pointer || strings.HasPrefix(o.Pointer, pointer+"/") {
			return true
		}
	}
	return false
}
