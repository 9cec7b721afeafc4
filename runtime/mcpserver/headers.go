package mcpserver

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
)

const (
	// headerKeyword asks a client to repeat an argument in an HTTP header, for proxies to route by.
	headerKeyword     = "x-mcp-header"
	paramHeaderPrefix = "Mcp-Param-"
)

// A paramHeader is a header that repeats the argument at path.
type paramHeader struct {
	name string
	path []string
}

var headerToken = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// paramHeaders returns the headers that an input schema asks for. It deletes
// from the schema each request for one that the protocol does not allow, since a
// client would leave out the whole tool.
func paramHeaders(root *jsontree.Value) []paramHeader {
	var headers []paramHeader
	allowed := map[*jsontree.Value]bool{}
	var visit func(node *jsontree.Value, path []string)
	visit = func(node *jsontree.Value, path []string) {
		for _, property := range node.Get("properties").Entries() {
			path := append(slices.Clip(path), property.Key)
			token := property.Value.Get(headerKeyword).Str()
			name := http.CanonicalHeaderKey(paramHeaderPrefix + token)
			scalar := slices.Contains([]string{"string", "integer", "boolean"}, property.Value.Get("type").Str())
			taken := slices.ContainsFunc(headers, func(h paramHeader) bool { return h.name == name })
			if scalar && !taken && headerToken.MatchString(token) {
				headers = append(headers, paramHeader{name, path})
				allowed[property.Value] = true
			}
			visit(property.Value, path)
		}
	}
	visit(root, nil)
	schema.Walk(root, func(_ string, node *jsontree.Value) {
		if !allowed[node] {
			node.Delete(headerKeyword)
		}
	})
	return headers
}

func paramHeadersOf(def runtime.Definition) []paramHeader {
	input, err := jsontree.Parse(string(def.InputSchema))
	if err != nil {
		return nil
	}
	return paramHeaders(input)
}

func hasParamHeader(header http.Header) bool {
	for name := range header {
		if strings.HasPrefix(name, paramHeaderPrefix) {
			return true
		}
	}
	return false
}

// checkParamHeaders returns an error unless each header that def asks for has the value of its argument.
// A client cannot know of the headers of a tool that it does not call directly, so those may be missing.
func checkParamHeaders(header http.Header, def runtime.Definition, arguments []byte, calledDirectly bool) error {
	for _, h := range paramHeadersOf(def) {
		where := strings.Join(h.path, ".")
		// An object that was sent as a string is an error: the registry would repair it, and no proxy does.
		value, err := rawjson.At(arguments, h.path...)
		sent := header[h.name]
		switch {
		case sent == nil && !calledDirectly:
		case err != nil:
			return fmt.Errorf("the header %s cannot be compared with the argument %s: %w", h.name, where, err)
		case value == nil && sent == nil:
		case value == nil:
			return fmt.Errorf("the header %s is sent, but the argument %s is not", h.name, where)
		case sent == nil:
			return fmt.Errorf("the header %s is missing; it must repeat the argument %s", h.name, where)
		case len(sent) > 1 || !headerEquals(sent[0], value):
			return fmt.Errorf("the header %s does not match the argument %s", h.name, where)
		}
	}
	return nil
}

// headerEquals reports whether a header's value is that of a JSON scalar.
func headerEquals(sent string, value []byte) bool {
	text, ok := decodeHeader(sent)
	if !ok {
		return false
	}
	if content, isString := rawjson.Unquote(value); isString {
		return text == content
	}
	if literal := string(value); jsontext.IsNumber(literal) {
		return jsontext.IsNumber(text) && jsontext.ParseDecimal(text).Cmp(jsontext.ParseDecimal(literal)) == 0
	}
	return (text == "true" || text == "false") && text == string(value)
}

// decodeHeader returns the text of a header that is plain ASCII, or is in the protocol's form for base64.
func decodeHeader(sent string) (text string, ok bool) {
	encoded, hasPrefix := strings.CutPrefix(sent, "=?base64?")
	encoded, hasSuffix := strings.CutSuffix(encoded, "?=")
	if hasPrefix && hasSuffix {
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		return string(decoded), err == nil
	}
	return sent, !strings.ContainsFunc(sent, func(c rune) bool { return c > '~' || c < ' ' && c != '\t' })
}
