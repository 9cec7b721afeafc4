package compat

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"io"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/runtime"
)

// snapshotVersion rises only when an older reader would misread an entry.
const snapshotVersion = 1

// metaKey is the member of an entry's _meta that has an entryMeta. _meta is where MCP lets a definition carry more.
const metaKey = "toolgen"

type entryMeta struct {
	Version  float64 `json:"version"`
	Package  string  `json:"package,omitempty"`
	Receiver string  `json:"receiver,omitempty"`
	Func     string  `json:"func,omitempty"`
	Confirm  bool    `json:"confirm,omitempty"`
	// Own is what the tool's own _meta has under metaKey.
	Own json.RawMessage `json:"own,omitempty"`
}

// WriteSnapshot writes the tools as a JSON array of definitions, which
// [ReadSnapshot] reads in this release and all later ones.
func WriteSnapshot(w io.Writer, tools []Tool) error {
	entries := make([]runtime.Definition, len(tools))
	for i, t := range tools {
		meta, err := metaForSnapshot(t)
		if err != nil {
			return fmt.Errorf("the _meta of %s: %w", t.Name, err)
		}
		entries[i] = t.Definition
		entries[i].Meta = meta
	}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	out.SetIndent("", "  ")
	return out.Encode(entries)
}

// metaForSnapshot returns the tool's own _meta, with what compat needs added.
func metaForSnapshot(t Tool) (json.RawMessage, error) {
	meta, err := jsontree.Parse(cmp.Or(string(t.Meta), "{}"))
	if err != nil {
		return nil, err
	}
	added := entryMeta{Version: snapshotVersion, Package: t.Package, Receiver: t.Receiver, Func: t.Func, Confirm: t.Confirm}
	if own := meta.Delete(metaKey); own != nil {
		added.Own = own.Append(nil)
	}
	text, err := json.Marshal(added)
	if err != nil {
		return nil, err
	}
	return meta.Set(metaKey, jsontree.MustParse(string(text))).Append(nil), nil
}

// ReadSnapshot reads what [WriteSnapshot] wrote, any JSON array of definitions, or an
// MCP server's answer to tools/list. The file's name is for positions.
func ReadSnapshot(filename string, data []byte) ([]Tool, error) {
	text, err := jsontree.FileText(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filename, err)
	}
	root, err := jsontree.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", filename, err)
	}
	isList := !root.Is(jsontree.Array)
	root = cmp.Or(root.At("/result/tools"), root.Get("tools"), root)
	if !root.Is(jsontree.Array) {
		return nil, errors.New(filename +
			":1:1: a snapshot is a JSON array, as toolgen schema prints with no -format, or an answer to tools/list")
	}
	tools, pos := make([]Tool, len(root.Items)), token.Position{Filename: filename, Line: 1}
	for i, item := range root.Items {
		pos.Line += strings.Count(text[pos.Offset:item.Offset], "\n")
		pos.Offset, pos.Column = item.Offset, item.Offset-strings.LastIndexByte(text[:item.Offset], '\n')
		tools[i], err = readEntry(item)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pos, err)
		}
		tools[i].Pos, tools[i].listedByServer = pos, isList
	}
	return tools, nil
}

func readEntry(item *jsontree.Value) (t Tool, err error) {
	version := item.At("/_meta/toolgen/version")
	if version.Is(jsontree.Number) && version.Decimal().Cmp(jsontree.NewInt(snapshotVersion).Decimal()) > 0 {
		return t, fmt.Errorf("this entry has version %s, and this toolgen reads up to %d; upgrade toolgen", version, snapshotVersion)
	}
	if !schema.ValidToolName(item.Get("name").Str()) || !item.Get("inputSchema").Is(jsontree.Object) {
		return t, errors.New(`a definition needs a tool's "name" and an "inputSchema", as toolgen schema prints with no -format`)
	}
	if icons := item.Get("icons"); icons != nil && json.Unmarshal(icons.Append(nil), new([]runtime.Icon)) != nil {
		item.Delete("icons") // another server's may follow a draft of the protocol, and no caller depends on them
	}
	var e struct {
		runtime.Definition
		Meta struct {
			Toolgen entryMeta `json:"toolgen"`
		} `json:"_meta"`
	}
	if err := json.Unmarshal(item.Append(nil), &e); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "Definition."), wrong.Value)
		}
		return t, err
	}
	if item.Get("outputSchema").Is(jsontree.Null) {
		e.OutputSchema = nil
	}
	for _, text := range []json.RawMessage{e.InputSchema, e.OutputSchema} {
		if text == nil {
			continue
		}
		if err := schema.Verify(string(text)); err != nil {
			return t, fmt.Errorf("%s: %w", e.Name, err)
		}
	}
	meta := e.Meta.Toolgen
	t.Definition, t.Package, t.Receiver, t.Func = e.Definition, meta.Package, meta.Receiver, meta.Func
	t.Confirm, t.Meta = meta.Confirm, ownMeta(item.Get("_meta"))
	t.Title = cmp.Or(t.Title, item.At("/annotations/title").Str()) // where older versions of MCP have it
	return t, nil
}

// ownMeta undoes [metaForSnapshot]. It returns nil if nothing is left.
func ownMeta(meta *jsontree.Value) json.RawMessage {
	if !meta.Is(jsontree.Object) {
		return nil
	}
	if own := meta.Delete(metaKey).Get("own"); own != nil {
		meta.Set(metaKey, own)
	}
	if len(meta.Members) == 0 {
		return nil
	}
	return meta.Append(nil)
}
