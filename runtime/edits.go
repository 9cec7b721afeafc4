package runtime

import (
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schemaedit"
)

// An editedTool is a tool after some edits, or none. It never changes, and is
// shared by all requests whose hooks make the same edits.
type editedTool struct {
	entry       *toolEntry
	description string

	input, output *jsontree.Value // read them through schemas
	parseOnce     sync.Once

	compiled    *compiledTool // read it through compile
	compileOnce sync.Once

	latestEdit atomic.Pointer[editOutcome] // the last that the editCache made from this tool
}

// schemas returns the input and output schemas. Those of an unedited tool are parsed when they are first needed.
func (t *editedTool) schemas() (input, output *jsontree.Value) {
	t.parseOnce.Do(func() {
		if t.input == nil {
			t.input, _ = jsontree.Parse(t.entry.declared.inputText) // both were checked when the tool was registered
			t.output, _ = jsontree.Parse(t.entry.declared.outputText)
		}
	})
	return t.input, t.output
}

// clone returns a copy to edit.
func (t *editedTool) clone() *editedTool {
	input, output := t.schemas()
	return &editedTool{entry: t.entry, description: t.description, input: input.Clone(), output: output.Clone()}
}

// listing returns what is shown of t, or nil if its edits leave no possible call.
func (t *editedTool) listing() *listing {
	if t == t.entry.unedited {
		return &t.entry.declared // nothing need be compiled
	}
	if compiled := t.compile(); compiled != nil {
		return &compiled.listing
	}
	return nil
}

// apply returns a copy of t with the edits made.
func (t *editedTool) apply(edits editList) (*editedTool, error) {
	next := t.clone()
	targets := []schemaedit.Target{inputRoot: schemaedit.Root(next.input, ""), outputRoot: schemaedit.Root(next.output, "the result")}
	for len(edits) > 0 {
		op := operation(edits.readNumber())
		at := targets[edits.readNumber()]
		name, value := edits.readText(), edits.readText()
		var err error
		switch op {
		case describeTool:
			next.description = value
		case selectField:
			at, err = at.Field(name)
			targets = append(targets, at)
		case selectItems:
			at, err = at.Items()
			targets = append(targets, at)
		case selectValues:
			at, err = at.Values()
			targets = append(targets, at)
		case addField:
			var given *jsontree.Value
			given, err = jsontree.Parse(value)
			if err == nil {
				at, err = at.AddField(name, given, t.entry.editBinding())
			}
			targets = append(targets, at)
		case narrow, merge:
			err = at.Narrow(name, value)
		case require:
			err = at.Require()
		case remove:
			err = at.Remove()
		}
		if err != nil && at.Path() != "" {
			err = fmt.Errorf("%s: %w", at.Path(), err)
		}
		if err != nil {
			return nil, err
		}
	}
	return next, nil
}

func (e *toolEntry) editBinding() schemaedit.Binding {
	if e.Generated == nil {
		return schemaedit.HandBuilt
	}
	return schemaedit.Generated
}

// An editList is what a hook asked for, packed so that it can be a cache key. Each
// edit is an operation, the number of the target that it acts on, a name and a value.
// An operation that selects or adds a field makes a new target, with the next number.
type editList []byte

type operation byte

const (
	describeTool operation = iota
	selectField
	selectItems
	selectValues
	addField
	narrow // by one keyword
	merge  // a whole schema
	require
	remove
)

// The targets that are there from the start.
const inputRoot, outputRoot int32 = 0, 1

func (e editList) add(op operation, target int32, name, value string) editList {
	e = append(e, byte(op))
	e = binary.AppendUvarint(e, uint64(target))
	e = binary.AppendUvarint(e, uint64(len(name)))
	e = append(e, name...)
	e = binary.AppendUvarint(e, uint64(len(value)))
	return append(e, value...)
}

func (e *editList) readNumber() int {
	n, size := binary.Uvarint(*e)
	*e = (*e)[size:]
	return int(n)
}

func (e *editList) readText() string {
	n := e.readNumber()
	text := string((*e)[:n])
	*e = (*e)[n:]
	return text
}
