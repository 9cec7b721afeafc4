package provider

import "fmt"

var anthropicStream = streamFormat{
	newJoiner: func() joiner { return &anthropicJoiner{blocks: map[string]*draft{}} },
	brokenOff: `{"role":"assistant","stop_reason":null,"content":[{"type":"text","text":?}]}`,
}

type anthropicJoiner struct {
	message        draft
	blocks         map[string]*draft // by the text of their index
	started, ended bool
}

func (j *anthropicJoiner) add(event object) (text string, err error) {
	index := string(event.get("index"))
	switch event.text("type") {
	case "message_start":
		if j.started {
			return "", errSecondResponse
		}
		j.started = true
		message := event.object("message")
		j.update(message)
		j.message.at("content").become(arrayDraft)
		for _, block := range itemsOf(message.get("content")) { // a call from the service's own code comes whole
			j.message.at("content").push().set(block)
		}
	case "content_block_start":
		j.blocks[index] = j.message.at("content").push()
		return startAnthropicBlock(j.blocks[index], event.object("content_block")), nil
	case "content_block_delta":
		if j.blocks[index] == nil {
			return "", fmt.Errorf("block %s has not started", index)
		}
		return extendAnthropicBlock(j.blocks[index], event.object("delta")), nil
	case "message_delta":
		j.update(event.object("delta"))
		j.update(event)
	case "message_stop":
		j.ended = j.started
	}
	return "", nil
}

// update sets the message's own fields. A later usage has only the counts that have changed.
func (j *anthropicJoiner) update(fields object) {
	j.message.update(fields, "type", "delta", "content", "usage")
	j.message.at("usage").update(fields.object("usage"))
}

func startAnthropicBlock(block *draft, fields object) (text string) {
	for _, f := range fields {
		block.at(f.key).extend(f.value)
	}
	for _, citation := range itemsOf(fields.get("citations")) {
		block.at("citations").push().set(citation)
	}
	return fields.text("text")
}

// extendAnthropicBlock goes by a delta's keys, which but for two are the block's own, so it joins a new type of delta too.
func extendAnthropicBlock(block *draft, delta object) (text string) {
	for _, f := range delta {
		switch {
		case f.key == "type", isNull(f.value):
		case f.key == "partial_json":
			block.at("input").extendJSON(f.value)
		case f.key == "citation":
			block.at("citations").push().set(f.value)
		default:
			block.at(f.key).extend(f.value)
		}
	}
	return delta.text("text")
}

func (j *anthropicJoiner) body() []byte {
	if !j.ended {
		return nil
	}
	j.message.at("type").set([]byte(`"message"`))
	return j.message.appendTo(nil)
}
