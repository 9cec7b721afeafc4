package provider

var ollamaStream = streamFormat{
	newJoiner: func() joiner { return new(ollamaJoiner) },
	brokenOff: `{"done":false,"message":{"role":"assistant","content":?}}`,
}

// An ollamaJoiner joins lines that each have a piece of text or thinking, or whole calls.
type ollamaJoiner struct {
	response draft
	ended    bool
}

func (j *ollamaJoiner) add(event object) (text string, err error) {
	if j.ended {
		return "", errSecondResponse
	}
	j.ended = string(event.get("done")) == "true"
	j.response.update(event, "message")
	message := event.object("message")
	for _, f := range message {
		mergeDelta(j.response.at("message"), f, 0)
	}
	return message.text("content"), nil
}

func (j *ollamaJoiner) body() []byte {
	if !j.ended {
		return nil
	}
	return j.response.appendTo(nil)
}
