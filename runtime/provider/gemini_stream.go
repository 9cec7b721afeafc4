package provider

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontext"
)

var geminiStream = streamFormat{
	newJoiner: func() joiner { return new(geminiJoiner) },
	brokenOff: `{"candidates":[{"content":{"role":"model","parts":[{"text":?}]}}]}`,
}

// A geminiJoiner joins chunks that are each a response with the next few parts.
type geminiJoiner struct {
	response, candidate, parts draft
	id                         string
	ended                      bool

	text      *draft // of the last part, if more text may be added to it
	isThought bool   // of that part
	call      *draft // the part of a call whose arguments are still coming
}

func (j *geminiJoiner) add(event object) (text string, err error) {
	if id := event.text("responseId"); id != "" {
		if j.id != "" && j.id != id {
			return "", errSecondResponse
		}
		j.id = id
	}
	j.response.update(event, "candidates")
	candidate := firstChoice(event.get("candidates"))
	j.candidate.update(candidate, "content")
	for _, item := range itemsOf(candidate.object("content").get("parts")) {
		part := objectOf(item)
		if part.get("functionCall") == nil {
			text += j.addPart(part)
			continue
		}
		j.text, j.ended = nil, false
		if err := j.addCall(part); err != nil {
			return "", err
		}
	}
	reason, block := candidate.text("finishReason"), event.object("promptFeedback").text("blockReason")
	j.ended = j.ended || isSpecified(reason) || isSpecified(block)
	return text, nil
}

func isSpecified(reason string) bool {
	return reason != "" && !strings.HasSuffix(reason, "_UNSPECIFIED")
}

// addPart joins a piece of text to the one before. A part with anything more, such as a signature, must go back as it came.
func (j *geminiJoiner) addPart(part object) (text string) {
	isThought := string(part.get("thought")) == "true"
	isPlain := !slices.ContainsFunc(part, func(f field) bool { return f.key != "text" && f.key != "thought" })
	switch {
	case !isPlain:
		j.parts.push().update(part)
		j.text = nil
	case part.text("text") == "":
	default:
		if j.text == nil || j.isThought != isThought {
			joined := j.parts.push()
			joined.update(part, "text")
			j.text, j.isThought = joined.at("text"), isThought
		}
		j.text.extend(part.get("text"))
	}
	if isThought {
		return ""
	}
	return part.text("text")
}

// addCall takes a whole call, or a piece of one whose arguments Vertex AI was asked to stream.
func (j *geminiJoiner) addCall(part object) error {
	piece := part.object("functionCall")
	if j.call == nil {
		j.call = j.parts.push()
	} else if differs(j.call.at("functionCall"), piece, "name") || differs(j.call.at("functionCall"), piece, "id") {
		return errors.New("a call has begun before the last one ended")
	}
	j.call.update(part, "functionCall")
	call := j.call.at("functionCall")
	call.become(objectDraft)
	call.update(piece, "partialArgs", "willContinue")
	for _, argument := range itemsOf(piece.get("partialArgs")) {
		if err := addPartialArgument(call.at("args"), objectOf(argument)); err != nil {
			return err
		}
	}
	if string(piece.get("willContinue")) != "true" {
		j.call = nil
	}
	return nil
}

func addPartialArgument(args *draft, piece object) error {
	path := piece.text("jsonPath")
	value := follow(args, path)
	if value == nil {
		return fmt.Errorf("cannot place an argument at %q", jsontext.Shorten(path, 100))
	}
	for _, f := range piece {
		switch f.key {
		case "stringValue", "numberValue", "boolValue":
			value.extend(f.value)
			return nil
		case "nullValue":
			value.set(nil)
			return nil
		}
	}
	value.extend([]byte(`""`)) // the SDK leaves an empty string out
	return nil
}

// pathStep matches .key, ['key'], ["key"] or [0] at the start of a JSON path.
var pathStep = regexp.MustCompile(`^(?:\.([^.\[]+)|\['([^'\\]*)'\]|\["([^"\\]*)"\]|\[(\d{1,9})\])`)

// follow returns the value at a path such as $.stops[0].city, and adds it if it is the next one. It returns nil for a bad path.
func follow(d *draft, path string) *draft {
	const maxSteps = 1000
	path, ok := strings.CutPrefix(path, "$")
	for steps := 0; ok && path != ""; steps++ {
		step := pathStep.FindStringSubmatch(path)
		if step == nil || steps == maxSteps {
			return nil
		}
		path = path[len(step[0]):]
		index, err := strconv.Atoi(step[4])
		switch {
		case err != nil:
			d = d.at(step[1] + step[2] + step[3])
		case index < len(d.items):
			d = d.items[index]
		case index == len(d.items):
			d = d.push()
		default:
			return nil
		}
	}
	if !ok {
		return nil
	}
	return d
}

func (j *geminiJoiner) body() []byte {
	if !j.ended {
		return nil
	}
	if j.call != nil {
		j.call.at("functionCall", "willContinue").set([]byte("true")) // so that the turn is cut off
	}
	if j.candidate.kind == objectDraft { // a blocked prompt has no candidate
		j.parts.become(arrayDraft)
		j.candidate.at("content").set(append(j.parts.appendTo([]byte(`{"role":"model","parts":`)), '}'))
		j.response.at("candidates").set(append(j.candidate.appendTo([]byte("[")), ']'))
	}
	return j.response.appendTo(nil)
}
