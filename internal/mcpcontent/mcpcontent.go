// Package mcpcontent reads MCP's CallToolResult without the MCP SDK, which package runtime must not link.
package mcpcontent

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
)

// The members of a CallToolResult.
const (
	ContentKey    = "content"
	StructuredKey = "structuredContent"
	IsErrorKey    = "isError"
	MetaKey       = "_meta"
)

// The types of block.
const (
	Text     = "text"
	Image    = "image"
	Audio    = "audio"
	Resource = "resource"
	Link     = "resource_link"
)

// A Result is a CallToolResult.
type Result struct {
	Content    []*jsontree.Value
	Structured *jsontree.Value // may be nil
	Meta       *jsontree.Value // an object, or nil
	IsError    bool
}

// Parse reads a CallToolResult. It refuses a block that a client could not read.
func Parse(text string) (*Result, error) {
	root, err := jsontree.Parse(text)
	if err != nil {
		return nil, err
	}
	content := present(root.Get(ContentKey))
	r := &Result{
		Content:    content.Elements(),
		Structured: present(root.Get(StructuredKey)),
		Meta:       present(root.Get(MetaKey)),
		IsError:    root.Get(IsErrorKey).IsTrue(),
	}
	switch {
	case !root.Is(jsontree.Object):
		return nil, errors.New("an MCP result must be an object")
	case content != nil && !content.Is(jsontree.Array):
		return nil, errors.New("/content: must be a list")
	case r.Meta != nil && !r.Meta.Is(jsontree.Object):
		return nil, errors.New("/_meta: must be an object")
	case len(root.Get("inputRequests").Entries()) > 0:
		return nil, errors.New("/inputRequests: a tool cannot ask the client for input")
	}
	for i, block := range r.Content {
		if err := checkBlock(block); err != nil {
			return nil, fmt.Errorf("/content/%d: %w", i, err)
		}
	}
	return r, nil
}

// present returns nil for null.
func present(v *jsontree.Value) *jsontree.Value {
	if v.Is(jsontree.Null) {
		return nil
	}
	return v
}

func checkBlock(block *jsontree.Value) error {
	switch kind := TypeOf(block); kind {
	case Text:
		return needsString(block, "text")
	case Image, Audio:
		return needsString(block, "data")
	case Link:
		return needsString(block, "uri")
	case Resource:
		return needsString(block.Get("resource"), "uri")
	default:
		return fmt.Errorf("a tool's result cannot have a block of the type %q", kind)
	}
}

func needsString(object *jsontree.Value, key string) error {
	if !object.Get(key).Is(jsontree.String) {
		return fmt.Errorf("%q must be a string", key)
	}
	return nil
}

// Append appends r as compact JSON.
func (r *Result) Append(dst []byte) []byte {
	root := jsontree.NewObject().Set(ContentKey, jsontree.NewArray(r.Content...))
	if r.Structured != nil {
		root.Set(StructuredKey, r.Structured)
	}
	if r.IsError {
		root.Set(IsErrorKey, jsontree.NewBool(true))
	}
	if r.Meta != nil {
		root.Set(MetaKey, r.Meta)
	}
	return root.Append(dst)
}

// TypeOf returns a block's type.
func TypeOf(block *jsontree.Value) string { return block.Get("type").Str() }

// NewText returns a block of text.
func NewText(text string) *jsontree.Value {
	return jsontree.NewObject().Set("type", jsontree.NewString(Text)).Set("text", jsontree.NewString(text))
}

// TextOf returns the string of a block of text or of an embedded resource that is text, and nil for any other block.
func TextOf(block *jsontree.Value) *jsontree.Value {
	var text *jsontree.Value
	switch TypeOf(block) {
	case Text:
		text = block.Get("text")
	case Resource:
		text = block.Get("resource").Get("text")
	}
	if !text.Is(jsontree.String) {
		return nil
	}
	return text
}

// Text returns the text of all the blocks, with a line break between them.
func (r *Result) Text() string {
	var texts []string
	for _, block := range r.Content {
		if text := TextOf(block); text != nil {
			texts = append(texts, text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// A File is the content of an image, audio or an embedded resource.
type File struct{ Name, MediaType, Base64 string }

// Files returns the images, the audio and the binary resources. Beside structured
// content, which stands in for [Result.Text], it returns the resources that are text too.
func (r *Result) Files() []File {
	var files []File
	for _, block := range r.Content {
		switch kind := TypeOf(block); kind {
		case Image, Audio:
			name := fmt.Sprintf("%s-%d", kind, len(files)+1)
			files = append(files, File{name, block.Get("mimeType").Str(), block.Get("data").Str()})
		case Resource:
			if TextOf(block) == nil || r.Structured != nil {
				files = append(files, resourceFile(block))
			}
		}
	}
	return files
}

func resourceFile(block *jsontree.Value) File {
	resource := block.Get("resource")
	name, mediaType := path.Base(resource.Get("uri").Str()), resource.Get("mimeType").Str()
	if text := TextOf(block); text != nil {
		return File{name, cmp.Or(mediaType, "text/plain"), base64.StdEncoding.EncodeToString([]byte(text.Text))}
	}
	return File{name, cmp.Or(mediaType, "application/octet-stream"), resource.Get("blob").Str()}
}

// IsText reports whether a file of this media type reaches a model as text, if it is valid UTF-8.
func IsText(mediaType string) bool {
	name, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	name = strings.TrimSpace(name)
	return strings.HasPrefix(name, "text/") || strings.HasSuffix(name, "json") || strings.HasSuffix(name, "xml")
}
