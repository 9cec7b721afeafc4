package provider

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
)

var responsesStream = streamFormat{
	newJoiner: func() joiner { return &responsesJoiner{items: map[int][]byte{}} },
	brokenOff: `{"output":[{"type":"message","role":"assistant","content":[{"type":"output_text","text":?}]}]}`,
}

// A responsesJoiner waits for the last event, which has the whole response.
type responsesJoiner struct {
	response []byte
	items    map[int][]byte // the finished items by index, for a host that leaves them out of the last event
	started  bool
}

func (j *responsesJoiner) add(event object) (text string, err error) {
	switch event.text("type") {
	case "response.created":
		if j.started {
			return "", errSecondResponse
		}
		j.started = true
	case "response.output_text.delta", "response.refusal.delta":
		return event.text("delta"), nil
	case "response.output_item.done":
		index, err := strconv.Atoi(string(event.get("output_index")))
		if err != nil {
			index = len(j.items)
		}
		j.items[index] = bytes.Clone(event.get("item"))
	case "response.completed", "response.incomplete", "response.failed":
		j.response = bytes.Clone(event.get("response"))
	}
	return "", nil
}

func (j *responsesJoiner) body() []byte {
	if j.response == nil || itemsOf(objectOf(j.response).get("output")) != nil {
		return bytes.Clone(j.response)
	}
	output := []byte("[")
	for _, index := range slices.Sorted(maps.Keys(j.items)) {
		output = append(comma(output), j.items[index]...)
	}
	return withMember(j.response, []string{"output"}, append(output, ']'))
}
