package provider

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// Bedrock is Amazon Bedrock's Converse API. Its list is the value of toolConfig.tools.
// Schemas follow Anthropic's rules, the narrowest that its models are known to have.
var Bedrock = add(&Provider{
	name: "bedrock", toolNames: regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`),
	plain: &dialect{keys: claudeKeys}, strict: claudeStrict,
	define: defineBedrock, read: readBedrock, respond: respondBedrock,
	takes: func(f runtime.File) bool { return isImage(f) || bedrockDocuments[f.MediaType] != "" },
})

var bedrockDocuments = map[string]string{
	pdf: "pdf", "text/csv": "csv", "text/html": "html", "text/plain": "txt", "text/markdown": "md",
	"application/msword": "doc", "application/vnd.ms-excel": "xls",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":       "xlsx",
}

func defineBedrock(f function) json.RawMessage {
	type input struct {
		JSON json.RawMessage `json:"json"`
	}
	type spec struct {
		Name        string `json:"name"`
		Description string `json:"description,omitempty"`
		Input       input  `json:"inputSchema"`
		Strict      bool   `json:"strict,omitempty"`
	}
	return encode(map[string]spec{"toolSpec": {f.Name, f.Description, input{f.Parameters}, f.Strict}})
}

func readBedrock(data []byte) (*reply, error) {
	var response struct {
		Output     struct{ Message json.RawMessage }
		StopReason string
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return nil, err
	}
	if response.Output.Message != nil {
		data = response.Output.Message
	}
	var m message[[]struct {
		Text    string
		ToolUse *struct {
			ToolUseID, Name, Type string
			Input                 json.RawMessage
		}
	}]
	if err := json.Unmarshal(data, &m); err != nil || m.Role != "assistant" {
		return nil, err
	}
	r := &reply{messages: []json.RawMessage{bytes.Clone(data)}}
	for i, block := range m.Content {
		r.text += block.Text
		if use := block.ToolUse; use != nil && use.Type != "server_tool_use" {
			r.calls = append(r.calls, runtime.Request{ID: use.ToolUseID, Name: use.Name, Arguments: use.Input})
			if i == len(m.Content)-1 && claudeStoppedShort(response.StopReason) {
				r.cutOff()
			}
		}
	}
	return r, nil
}

type bedrockFile struct {
	Format string `json:"format"`
	Name   string `json:"name,omitempty"`
	Source struct {
		Bytes []byte `json:"bytes"`
	} `json:"source"`
}

func respondBedrock(answers []answer) []json.RawMessage {
	type block struct {
		Text     string       `json:"text,omitempty"`
		Image    *bedrockFile `json:"image,omitempty"`
		Document *bedrockFile `json:"document,omitempty"`
	}
	type result struct {
		ID      string  `json:"toolUseId"`
		Content []block `json:"content"`
		Status  string  `json:"status,omitempty"`
	}
	results := make([]map[string]result, len(answers))
	for i, a := range answers {
		r := result{ID: a.id, Content: []block{{Text: a.text()}}}
		if a.err != nil {
			r.Status = "error"
		}
		for j, f := range a.files {
			file := &bedrockFile{}
			if file.Source.Bytes = f.Data; isImage(f) {
				file.Format = strings.TrimPrefix(f.MediaType, "image/")
				r.Content = append(r.Content, block{Image: file})
				continue
			}
			// A name has few characters to draw on, and may not come twice in a conversation.
			file.Format, file.Name = bedrockDocuments[f.MediaType], fmt.Sprintf("document %08x-%d", crc32.ChecksumIEEE([]byte(a.id)), j+1)
			r.Content = append(r.Content, block{Document: file})
		}
		results[i] = map[string]result{"toolResult": r}
	}
	return []json.RawMessage{encode(message[[]map[string]result]{"user", results})}
}
