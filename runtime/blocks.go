package runtime

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"hash/maphash"
	"reflect"
	"strings"

	"github.com/toolgen/toolgen/internal/engine"
	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/mcpcontent"
)

// Blocks is a result that is made of MCP's content blocks: the JSON of a CallToolResult.
// A [Func] may return one, and package mcpresult makes one from the MCP SDK's type.
//
// An MCP client gets it whole. For everyone else [Result.JSON] is its structured
// content, or else its text as a string, or else, if it has files or links too,
// {"text":…,"files":[…],"links":[…]}. With isError set, the call fails with a [*ToolError].
type Blocks []byte

// Blocks returns the blocks that r was made from. It returns nil if there are none, and once
// r.JSON has been changed, since they would still hold whatever the change took out.
func (r Result) Blocks() Blocks {
	if !r.hasBlocks() {
		return nil
	}
	return Blocks(r.extras.blocks)
}

// WithBlocks returns r made from other blocks, for middleware that edits them. The error is that of [NewResult].
func (r Result) WithBlocks(blocks Blocks) (Result, error) {
	edited, err := NewResult(blocks)
	if err != nil {
		return Result{}, err
	}
	return r.withContentOf(edited), nil
}

func (r Result) hasBlocks() bool {
	return r.extras != nil && r.extras.blocks != "" && r.extras.jsonHash == maphash.Bytes(markSeed, r.JSON)
}

// ErrorBlocks returns the blocks of a result with isError set, given the error of its call. It returns
// nil for any other error, and for one whose text has been changed, as by middleware.
func ErrorBlocks(err error) Blocks {
	failure, ok := errors.AsType[*blocksError](err)
	if !ok || !failure.redacted || failure.text != err.Error() {
		return nil
	}
	return Blocks(failure.blocks)
}

// A blocksError stands for blocks that have isError set.
type blocksError struct {
	text, blocks string
	redacted     bool  // a registry has taken the caller's credentials out
	cause        error // what the function returned, if it passed on the error of another call
}

func (e *blocksError) Error() string { return e.text }
func (e *blocksError) Unwrap() error { return e.cause }

// withRedactedBlocks returns a function's error, with any blocks in it made fit to be sent.
func withRedactedBlocks(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*blocksError](err)
	if !ok {
		return err
	}
	clean := &blocksError{text: err.Error(), cause: err}
	if failure.text != clean.text {
		return clean // the function has reworded it, and this hides the blocks
	}
	// An error loses shorter secrets than a result does.
	blocks, _ := rewriteScalars(failure.blocks, minWordSecretBytes, func(value string) string { return Redact(ctx, value) })
	if content, err := mcpcontent.Parse(blocks); err == nil {
		clean.text, clean.blocks, clean.redacted = errorText(content), blocks, true
	}
	return clean
}

func errorText(content *mcpcontent.Result) string {
	return cmp.Or(content.Text(), content.Structured.String(), "the tool failed, and gave no reason")
}

// resultOfBlocks returns the result that the JSON of a CallToolResult stands for.
// The error is a *blocksError or an *engine.ResultError.
func resultOfBlocks(text string) (Result, error) {
	if quoted, ok := mcpcontent.ReadLoneText(text); ok {
		return Result{JSON: []byte(quoted)}.madeFrom(text), nil
	}
	content, err := mcpcontent.Parse(text)
	if err != nil {
		return Result{}, &engine.ResultError{Problems: []Problem{{Message: err.Error()}}}
	}
	if content.IsError {
		return Result{}, &blocksError{text: errorText(content), blocks: text}
	}
	return plainResult(content, len(text)).madeFrom(text), nil
}

// madeFrom records the blocks that a new result stands for.
func (r Result) madeFrom(blocks string) Result {
	if r.extras == nil {
		r.extras = &resultExtras{}
	}
	r.extras.blocks, r.extras.jsonHash = blocks, maphash.Bytes(markSeed, r.JSON)
	return r
}

// plainContent is the JSON of blocks that have files or links, and no structured content.
type plainContent struct {
	Text  string        `json:"text"`
	Files []encodedFile `json:"files,omitempty"`
	Links []Link        `json:"links,omitempty"`
}

// An encodedFile is a [File] whose data is in base64 already.
type encodedFile struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
	Base64    string `json:"data" toolgenmark:"file"`
}

// plainResult returns content as a caller gets it who does not speak MCP. size is the length of its JSON.
func plainResult(content *mcpcontent.Result, size int) Result {
	if content.Structured != nil {
		return Result{JSON: content.Structured.Append(nil)}
	}
	plain := plainContent{Text: content.Text()}
	for _, file := range content.Files() {
		plain.Files = append(plain.Files, encodedFile(file))
	}
	for _, block := range content.Content {
		if mcpcontent.TypeOf(block) == mcpcontent.Link {
			plain.Links = append(plain.Links, Link(mcpcontent.LinkOf(block)))
		}
	}
	if plain.Files == nil && plain.Links == nil {
		return Result{JSON: jsontext.AppendString(make([]byte, 0, size), plain.Text)}
	}
	text, marks, _ := engine.Encode(func(e *engine.Encoder) { engine.WriteAny(e, &plain) }) // strings and numbers always encode
	return offsetsOf(marks).resultOf(text)
}

// filesBesideJSON returns the files of blocks whose structured content is r.JSON, where there is no place for them.
func (r Result) filesBesideJSON() []File {
	if len(r.files) > 0 || !r.hasBlocks() {
		return nil
	}
	content, err := mcpcontent.Parse(r.extras.blocks)
	if err != nil {
		return nil
	}
	var files []File
	for _, file := range content.Files() {
		if data, err := base64.StdEncoding.DecodeString(file.Base64); err == nil {
			files = append(files, File{strings.Clone(file.Name), strings.Clone(file.MediaType), data})
		}
	}
	return files
}

// asSDKResult recognizes the MCP SDK's CallToolResult. It goes by name, so that programs need not link the SDK.
func asSDKResult(value any) (result json.Marshaler, ok bool) {
	v := reflect.Indirect(reflect.ValueOf(value))
	if v.Kind() != reflect.Struct {
		return nil, false
	}
	t := v.Type()
	if t.Name() != "CallToolResult" || t.PkgPath() != "github.com/modelcontextprotocol/go-sdk/mcp" {
		return nil, false
	}
	pointer := reflect.New(t)
	pointer.Elem().Set(v)
	return reflect.TypeAssert[json.Marshaler](pointer)
}
