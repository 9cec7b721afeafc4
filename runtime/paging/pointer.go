package paging

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/tokens"
)

// A pointer is a JSON pointer, which may start from a byte offset in place of the
// root, as in "@1200/name". Offsets reach what a JSON pointer cannot name within
// a budget: a long key itself, its value, and values that lie very deep.

// maxPointerTokens is the size above which an answer names a value by its offset.
const maxPointerTokens = 32

func offsetPointer(value int) string { return "@" + strconv.Itoa(value) }

// shortPointer returns pointer, or the offset of its value if it is long.
func shortPointer(pointer string, value int) string {
	if tokens.Fits(jsontext.Quote(pointer), maxPointerTokens) {
		return pointer
	}
	return offsetPointer(value)
}

// childPointer returns a short pointer to a child of the container at parent.
func (d *document) childPointer(parent string, container int, c child) string {
	if d.isArray(container) {
		return shortPointer(parent+"/"+strconv.Itoa(c.position), c.start)
	}
	if d.repeatsKey(container, c) {
		return offsetPointer(c.start) // a repeated key leads to its first member
	}
	return shortPointer(parent+jsontree.Step(d.keyOf(c)), c.start)
}

// resolve returns the value at pointer. The error tells a model what is there instead.
func (d *document) resolve(pointer string) (int, error) {
	origin, _, _ := strings.Cut(pointer, "/")
	value, err := d.resolveOrigin(origin)
	if err != nil || origin == pointer {
		return value, err
	}
	resolved := len(origin)
	for step := range strings.SplitSeq(pointer[resolved+1:], "/") {
		c, ok := d.step(value, jsontree.KeyOf(step))
		if !ok && pointer == "/" {
			return value, nil // models write "/" for the whole
		}
		if !ok {
			return 0, fmt.Errorf("there is nothing at %s: %s", quote(pointer), d.describe(pointer[:resolved], value))
		}
		value = c.start
		resolved += 1 + len(step)
	}
	return value, nil
}

// pathToPointer respells a path such as rows[3].text.
var pathToPointer = strings.NewReplacer(".", "/", "[", "/", "]", "")

// resolveOrigin returns the value that the part of a pointer before its first slash names.
func (d *document) resolveOrigin(origin string) (int, error) {
	if origin == "" {
		return d.root, nil
	}
	digits, isOffset := strings.CutPrefix(origin, "@")
	if !isOffset {
		return 0, fmt.Errorf(`a pointer is "" for the whole result, or starts with a slash, as in %s`, quote("/"+pathToPointer.Replace(origin)))
	}
	offset, err := strconv.Atoi(digits)
	if err != nil || !d.startsValue(offset) {
		return 0, fmt.Errorf("there is nothing at %s: copy a pointer that starts with @ from an earlier answer", quote(origin))
	}
	return offset, nil
}

func (d *document) step(value int, name string) (child, bool) {
	if d.isObject(value) {
		return d.member(value, name)
	}
	position, err := strconv.Atoi(name)
	if !d.isArray(value) || err != nil || position < 0 {
		return child{}, false
	}
	return d.childAt(value, position)
}

// startsValue reports whether a value or a key starts at offset.
func (d *document) startsValue(offset int) bool {
	for value := d.root; value != offset; {
		c, ok := d.childAround(value, offset)
		if !ok {
			return false
		}
		if c.key == offset {
			return true
		}
		value = c.start
	}
	return true
}

// childAround returns the first child of a value that ends after offset.
func (d *document) childAround(value, offset int) (child, bool) {
	if !d.isContainer(value) {
		return child{}, false
	}
	passed := 0
	if x := d.indexes[value]; x != nil {
		passed, _ = slices.BinarySearch(x.checkpoints, offset)
	}
	for c := range d.children(value, passed*childStride) {
		if offset < c.end {
			return c, true
		}
	}
	return child{}, false
}

// describe says what the value at pointer is, for an error.
func (d *document) describe(pointer string, value int) string {
	subject := "the value at " + quote(pointer)
	if pointer == "" {
		subject = "the result"
	}
	switch {
	case d.isObject(value):
		return subject + " is an object with " + d.listKeys(value)
	case d.isArray(value):
		return fmt.Sprintf("%s is a list of %d items, numbered from 0", subject, d.length(value))
	case d.isString(value):
		return fmt.Sprintf("%s is a string of %d characters", subject, d.length(value))
	case d.isNumber(value):
		return subject + " is a number"
	}
	return subject + " is " + d.text[value:d.end(value)]
}

// listKeys names an object's first keys, for an error.
func (d *document) listKeys(object int) string {
	const listTokens = 100
	var keys []string
	spent := 0
	for c := range d.children(object, 0) {
		if spent > listTokens {
			return fmt.Sprintf("%d keys, starting with %s", d.length(object), strings.Join(keys, ", "))
		}
		key := quote(d.keyOf(c))
		keys = append(keys, key)
		spent += tokens.Estimate(key) + 1
	}
	if keys == nil {
		return "no keys"
	}
	return "the keys " + strings.Join(keys, ", ")
}

// quote returns text in quotes for an error, or its start if it is long.
func quote(text string) string {
	quoted := jsontext.Quote(text)
	if tokens.Fits(quoted, maxPointerTokens) {
		return quoted
	}
	return tokens.Prefix(quoted, maxPointerTokens) + `…"`
}
