package provider

import (
	"cmp"
	"slices"
	"strings"
)

var chatStream = streamFormat{
	newJoiner: func() joiner { return &chatJoiner{entries: map[entryKey]*draft{}} },
	brokenOff: `{"choices":[{"message":{"role":"assistant","content":?}}]}`,
}

// A chatJoiner keeps every field of a delta, since hosts add their own for reasoning and signatures, and want them back.
type chatJoiner struct {
	response, message draft
	entries           map[entryKey]*draft
	reason            string
	ended             bool
}

// An entryKey names an item of a list in the message, such as a call, that arrives in pieces.
type entryKey struct{ list, index string }

func (j *chatJoiner) add(event object) (text string, err error) {
	j.response.update(event, "choices", "object", "obfuscation")
	choice := firstChoice(event.get("choices"))
	delta := choice.object("delta")
	for _, f := range delta {
		switch f.key {
		case "content":
			text = j.addContent(f.value)
		case "tool_calls", "reasoning_details":
			for _, piece := range itemsOf(f.value) {
				j.addEntry(f.key, objectOf(piece))
				j.ended = false // some hosts give a reason after each call
			}
		default:
			mergeDelta(&j.message, f, 0)
		}
	}
	if reason := choice.text("finish_reason"); reason != "" {
		j.ended = true
		if stop := chatStops[j.reason]; j.reason == "" || stop == Answered || stop == Called {
			j.reason = reason // a good reason never hides a bad one
		}
	}
	return text + delta.text("refusal"), nil
}

// addContent takes a string, or a list of parts. Once there are parts, a string is one more.
func (j *chatJoiner) addContent(piece []byte) (text string) {
	content := j.message.at("content")
	parts := itemsOf(piece)
	if parts != nil && content.kind == stringDraft && len(content.text) > 0 {
		earlier := *content
		*newTextPart(content) = earlier
	}
	for _, part := range parts {
		content.push().set(part)
		if fields := objectOf(part); fields.text("type") == "text" {
			text += fields.text("text")
		}
	}
	if !isString(piece) {
		return text
	}
	text = textOf(piece)
	switch {
	case content.kind != arrayDraft:
		content.extend(piece)
	case text == "":
	case content.items[len(content.items)-1].kind == objectDraft: // a part that newTextPart made
		content.items[len(content.items)-1].at("text").extend(piece)
	default:
		newTextPart(content).extend(piece)
	}
	return text
}

// newTextPart adds a part to content, and returns its text.
func newTextPart(content *draft) *draft {
	part := content.push()
	part.at("type").set([]byte(`"text"`))
	return part.at("text")
}

// addEntry adds a piece to the entry that has its index. Some hosts give every entry
// the same index, or none, so a piece with another ID or type begins a new one.
func (j *chatJoiner) addEntry(list string, piece object) {
	key := entryKey{list, string(piece.get("index"))}
	entry := j.entries[key]
	if entry == nil || differs(entry, piece, "id") || differs(entry, piece, "type") || startsCall(piece) {
		entry = j.message.at(list).push()
		j.entries[entryKey{strings.Clone(list), key.index}] = entry
		if list == "tool_calls" {
			entry.at("type").set([]byte(cmp.Or(string(piece.get("type")), `"function"`)))
		}
	}
	for _, f := range piece {
		if f.key != "index" || list != "tool_calls" {
			mergeDelta(entry, f, 0)
		}
	}
}

// differs reports whether the entry and the piece both have a label under key, and not the same one.
func differs(entry *draft, piece object, key string) bool {
	old, label := entry.members[key], piece.text(key)
	if old == nil || label == "" {
		return false
	}
	oldLabel := textOf(old.text)
	return oldLabel != "" && oldLabel != label
}

// startsCall reports whether a piece with neither index nor ID has a name, and so cannot continue a call.
func startsCall(piece object) bool {
	return piece.get("index") == nil && piece.text("id") == "" && piece.object("function").text("name") != ""
}

// labels are the keys of a delta whose strings are repeated whole. Any other string is a piece of a longer one.
var labels = []string{"role", "id", "type", "format", "channel"}

// mergeDelta adds one field of a delta to an object: strings and lists grow, and objects are merged.
func mergeDelta(into *draft, f field, depth int) {
	const maxDepth = 8 // no service sends pieces of anything deeper
	d := into.at(f.key)
	switch {
	case isNull(f.value):
	case slices.Contains(labels, f.key):
		if string(f.value) != `""` {
			d.set(f.value)
		}
	case f.key == "name" && isString(f.value) && string(d.text) == string(f.value[1:len(f.value)-1]): // some hosts repeat it
	case f.value[0] == '[':
		d.become(arrayDraft)
		for _, item := range itemsOf(f.value) {
			d.push().set(item)
		}
	case f.value[0] == '{' && depth < maxDepth:
		d.become(objectDraft)
		for _, inner := range objectOf(f.value) {
			mergeDelta(d, inner, depth+1)
		}
	default:
		d.extend(f.value)
	}
}

func (j *chatJoiner) body() []byte {
	if !j.ended {
		return nil
	}
	j.message.at("role").set([]byte(`"assistant"`))
	choices := fill(nil, `[{"index":0,"finish_reason":?,"message":`, j.reason)
	j.response.at("object").set([]byte(`"chat.completion"`))
	j.response.at("choices").set(append(j.message.appendTo(choices), "}]"...))
	return j.response.appendTo(nil)
}
