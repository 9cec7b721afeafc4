package provider

import (
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/internal/jsontext"
)

var bedrockStream = streamFormat{
	newJoiner: func() joiner { return &bedrockJoiner{blocks: map[string]*draft{}} },
	brokenOff: `{"output":{"message":{"role":"assistant","content":[{"text":?}]}}}`,
}

// A bedrockJoiner tells events apart by their keys, since an event's type is in a header outside its payload.
type bedrockJoiner struct {
	response       draft
	blocks         map[string]*draft // by the text of their index
	started, ended bool
}

func (j *bedrockJoiner) add(event object) (text string, err error) {
	switch {
	case event.get("message") != nil: // an exception
		return "", serviceError(event.get("message"))
	case event.get("role") != nil:
		if j.started {
			return "", errSecondResponse
		}
		j.started = true
	case event.get("start") != nil:
		block := j.block(event)
		for _, f := range event.object("start") {
			block.at(f.key).update(objectOf(f.value))
			if f.key == "toolUse" {
				block.at(f.key, "input").set([]byte("{}")) // a call with no arguments has no deltas
			}
		}
	case event.get("delta") != nil:
		delta := event.object("delta")
		return delta.text("text"), extendBedrockBlock(j.block(event), delta)
	default:
		j.ended = j.ended || event.get("stopReason") != nil
		j.response.update(event, "contentBlockIndex", "p") // p is padding
	}
	return "", nil
}

func (j *bedrockJoiner) content() *draft { return j.response.at("output", "message", "content") }

// block returns the block that an event is about. One of text or reasoning has no event to start it.
func (j *bedrockJoiner) block(event object) *draft {
	index := string(event.get("contentBlockIndex"))
	if j.blocks[index] == nil {
		j.blocks[index] = j.content().push()
	}
	return j.blocks[index]
}

func extendBedrockBlock(block *draft, delta object) error {
	if len(delta) != 1 {
		return errors.New("a delta must have one member")
	}
	kind, piece := delta[0].key, delta[0].value
	switch kind {
	case "text":
		if cited := block.members["citationsContent"]; cited != nil {
			content := cited.at("content")
			if len(content.items) == 0 { // an event has started the block
				content.push()
			}
			block = content.items[0]
		}
		block.at("text").extend(piece)
	case "toolUse":
		block.at(kind, "input").extendJSON(objectOf(piece).get("input"))
	case "reasoningContent":
		for _, f := range objectOf(piece) {
			if f.key == "redactedContent" {
				return block.at(kind, f.key).extendBytes(textOf(f.value))
			}
			block.at(kind, "reasoningText", f.key).extend(f.value)
		}
	case "citation":
		if block.members["citationsContent"] == nil { // a cited text is a block of another kind
			text := *block
			*block = draft{}
			*block.at("citationsContent", "content").push() = text
		}
		block.at("citationsContent", "citations").push().set(piece)
	case "toolResult":
		for _, part := range itemsOf(piece) {
			block.at(kind, "content").push().set(part)
		}
	case "image":
		return extendBedrockImage(block.at(kind), objectOf(piece))
	default:
		return fmt.Errorf("a delta of the unknown kind %q", jsontext.Shorten(kind, 100))
	}
	return nil
}

func extendBedrockImage(image *draft, piece object) error {
	image.update(piece, "source")
	source := piece.object("source")
	if source.get("bytes") == nil {
		image.at("source").update(source)
		return nil
	}
	return image.at("source", "bytes").extendBytes(source.text("bytes"))
}

func (j *bedrockJoiner) body() []byte {
	if !j.ended {
		return nil
	}
	j.content().become(arrayDraft)
	j.response.at("output", "message", "role").set([]byte(`"assistant"`))
	return j.response.appendTo(nil)
}
