package paging

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/toolgen/toolgen/internal/tokens"
)

const readDescription = "Reads a part of a tool's result that was shortened. " +
	"The answer has the value, its total length, and a list of what was omitted again, to read next."

const readSchema = `{"type":"object","properties":{` +
	`"handle":{"type":"string","description":"The handle in the result's ` + noteKey + ` note."},` +
	`"pointer":{"type":"string","description":"A JSON pointer, such as /rows/0/text. Leave it out for the whole result."},` +
	`"start":{"type":"integer","minimum":0,"maximum":9007199254740991,"description":"The first item, member or character to read, from 0."},` +
	`"end":{"type":"integer","minimum":0,"maximum":9007199254740991,"description":"Where to stop, exclusive."},` +
	`"fields":{"type":"array","items":{"type":"string"},"maxItems":100,` +
	`"description":"The only keys to keep, of an object or of each item of a list."},` +
	`"unit":{"type":"string","description":"Ignored."}` + // so that a model may copy an entry of "omitted" whole
	`},"required":["handle"],"additionalProperties":false}`

// readArguments are those of [ReadTool].
type readArguments struct {
	Handle  string `json:"handle"`
	Pointer string `json:"pointer"`
	// Start and End are floats because 5.0 is an integer to the schema, but not to encoding/json.
	Start  float64  `json:"start"`
	End    *float64 `json:"end"`
	Fields []string `json:"fields"`
}

// read returns the answer of [ReadTool]. Its errors are for a model to act on.
func read(d *document, args readArguments, budget int) (message, error) {
	s, err := d.selectBy(args)
	if err != nil {
		return message{}, err
	}
	if whole, ok := d.wholeLiteral(s, budget); ok {
		return message{json: whole}, nil
	}
	total := `,"total":` + strconv.Itoa(d.length(s.value))
	return fit(d, s, budget, func(e *excerpt) message {
		if len(e.omitted) == 0 {
			return e.surround(`{"value":`, 0, total+"}")
		}
		return e.surround(`{"value":`, 0, total+","+e.omittedMember()+"}")
	}), nil
}

// wholeLiteral returns the answer for true, false, null, or a number that need not be read in parts.
func (d *document) wholeLiteral(s selection, budget int) (answer []byte, ok bool) {
	if d.isContainer(s.value) || d.isString(s.value) {
		return nil, false
	}
	literal := d.text[s.value:d.end(s.value)]
	isRange := s.start > 0 || s.end < len(literal)
	if d.isNumber(s.value) && isRange || !tokens.Fits(literal, budget) {
		return nil, false
	}
	answer = []byte(`{"value":` + literal + "}")
	return answer, tokens.Fits(answer, budget)
}

func (d *document) selectBy(args readArguments) (selection, error) {
	value, err := d.resolve(args.Pointer)
	if err != nil {
		return selection{}, err
	}
	pointer := shortPointer(args.Pointer, value)
	if value == d.root {
		pointer = ""
	}
	s := d.selectAll(pointer, value)
	if args.Start > float64(s.end) {
		return selection{}, fmt.Errorf("start %.0f is past the end: %s", args.Start, d.describeLength(s))
	}
	s.start = int(args.Start)
	if args.End != nil && *args.End < args.Start {
		return selection{}, fmt.Errorf("end %.0f is before start %d: it is a position, and not a count", *args.End, s.start)
	}
	if args.End != nil {
		s.end = int(min(*args.End, float64(s.end)))
	}
	if len(args.Fields) == 0 {
		return s, nil
	}
	s.fields = map[string]bool{}
	for _, field := range args.Fields {
		s.fields[field] = true
	}
	return s, d.checkFields(s)
}

func (d *document) describeLength(s selection) string {
	return fmt.Sprintf("the value at %s has %d %s", quote(s.pointer), d.length(s.value), d.unit(s.value))
}

// checkFields refuses a field that the object, or every item of the list, lacks.
func (d *document) checkFields(s selection) error {
	if !d.isContainer(s.value) {
		return fmt.Errorf("fields are for an object or a list, but %s", d.describe(s.pointer, s.value))
	}
	for _, field := range slices.Sorted(maps.Keys(s.fields)) {
		if d.hasField(s.value, field) {
			continue
		}
		examplePointer, example := s.pointer, s.value
		if d.isArray(s.value) {
			first, ok := d.childAt(s.value, 0)
			if !ok {
				return nil // an empty list may have been one of any objects
			}
			examplePointer, example = s.pointer+"/0", first.start
		}
		return fmt.Errorf("there is no field %s: %s", quote(field), d.describe(examplePointer, example))
	}
	return nil
}

// A listField is a key that some item of a list has.
type listField struct {
	list  int
	field string
}

// hasField reports whether an object, or any object in a list, has the key field.
func (d *document) hasField(value int, field string) bool {
	if d.isObject(value) {
		_, found := d.member(value, field)
		return found
	}
	if _, known := d.lateFields.Load(listField{value, field}); known {
		return true
	}
	for c := range d.children(value, 0) {
		if d.isObject(c.start) && d.hasField(c.start, field) {
			if c.position >= childStride {
				d.lateFields.Store(listField{value, field}, true)
			}
			return true
		}
	}
	return false
}
