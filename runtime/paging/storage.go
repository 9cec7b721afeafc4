package paging

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/runtime"
)

// storage keeps results for their callers: in memory, and in the registry's Store if it has one.
//
// The Store gets two entries for a result. The body is fetched once by each
// replica that reads it. The header, which is only the tool's name, is fetched
// for every page, so that a ForgetRun on any replica takes effect on all.
type storage struct {
	memory *memory
	store  runtime.Store // may be nil
}

// The names of a result's entries in a Store. They change with the entries' formats.
const (
	headerEntry = "paging header 1"
	bodyEntry   = "paging body 1"
)

// keep stores a tool's result for the context's caller and returns its handle, or
// "" if it is too large. A private result stays in this process.
func (s *storage) keep(ctx context.Context, tool string, doc *document, private bool) (handle string) {
	r := &keptResult{handle: rand.Text(), owner: runtime.RunFrom(ctx).Digest(), tool: tool, doc: doc}
	if !s.memory.canHold(r) {
		return ""
	}
	if s.store != nil && !private {
		s.put(ctx, r, headerEntry, []byte(tool))
		s.put(ctx, r, bodyEntry, encodeBody(doc))
		// A Store that is down reports no error. The result can then be read here only.
		_, r.shared = s.get(ctx, r, headerEntry)
	}
	s.memory.add(r)
	return r.handle
}

// find returns the result that the context's caller was given the handle of, or nil.
func (s *storage) find(ctx context.Context, handle string) *keptResult {
	owner := runtime.RunFrom(ctx).Digest()
	local := s.memory.get(owner, handle)
	if s.store == nil || local != nil && !local.shared {
		return local
	}
	r := &keptResult{handle: handle, owner: owner, shared: true}
	tool, ok := s.get(ctx, r, headerEntry)
	if !ok {
		return nil
	}
	if local != nil {
		return local
	}
	body, _ := s.get(ctx, r, bodyEntry)
	r.tool, r.doc = string(tool), decodeBody(body)
	if r.doc == nil {
		return nil
	}
	s.memory.add(r)
	return r
}

func (s *storage) forgetRun(ctx context.Context, run *runtime.Run) error {
	s.memory.dropOwner(run.Digest())
	if s.store == nil || run.ID != "" {
		return nil // the registry itself tells the Store of a Run that has an ID
	}
	return s.store.ForgetRun(ctx, run.Digest())
}

func storeKey(r *keptResult, entry string) runtime.Key {
	return runtime.Key{Tool: ReadTool, Version: entry, Run: r.owner, Arguments: r.handle}
}

func (s *storage) put(ctx context.Context, r *keptResult, entry string, data []byte) {
	// keep finds out whether it was stored.
	_, _, _ = s.store.Do(ctx, storeKey(r, entry), s.memory.ttl, func(context.Context) ([]byte, error) { return data, nil })
}

var errNotStored = errors.New("not stored")

func (s *storage) get(ctx context.Context, r *keptResult, entry string) (data []byte, ok bool) {
	// A Store keeps nothing after an error, which makes Do a plain look-up.
	data, _, err := s.store.Do(ctx, storeKey(r, entry), s.memory.ttl, func(context.Context) ([]byte, error) { return nil, errNotStored })
	return data, err == nil
}

// encodeBody returns a line with the offsets of the document's files, and then its text.
func encodeBody(d *document) []byte {
	files, _ := json.Marshal(d.files) // integers always encode
	return slices.Concat(files, []byte("\n"), jsontext.ReadOnly(d.text))
}

// decodeBody returns nil for a body that is missing or damaged.
func decodeBody(body []byte) *document {
	line, text, _ := bytes.Cut(body, []byte("\n"))
	var files []int
	if json.Unmarshal(line, &files) != nil || !isValid(jsontext.View(text)) {
		return nil
	}
	return newDocument(string(text), files)
}
