package provider

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// respondResponses answers each call with the type of item that its own type asks for.
func respondResponses(results []toolResult) []json.RawMessage {
	items := make([]json.RawMessage, 0, len(results))
	var remarks []json.RawMessage // user messages, for what an output item has no place for
	for i := range results {
		res := &results[i]
		kind := typeOf(res.call.Wire)
		out := bufferFor(*res)
		switch kind {
		case "", "function_call":
			out = fill(out, `{"type":"function_call_output","call_id":?`, res.call.ID)
			if member(res.call.Wire, "namespace") != nil {
				out = res.appendCallMember(out, "name")
				out = res.appendCallMember(out, "namespace")
			}
			out = appendOutput(out, res)
		case "shell_call":
			out = appendShellOutput(out, res)
		case "local_shell_call":
			out = fill(out, `{"type":"local_shell_call_output","id":?,"output":?`, res.call.ID, res.text())
		case "apply_patch_call":
			status := "completed"
			if res.err != nil {
				status = "failed"
			}
			out = fill(out, `{"type":"apply_patch_call_output","call_id":?,"status":?,"output":?`, res.call.ID, status, res.text())
		case "tool_search_call":
			out = fill(out, `{"type":"tool_search_output","call_id":?,"execution":"client","tools":`, res.call.ID)
			out = append(out, res.arrayOr("[]")...)
		case approvalRequest:
			out = appendApproval(out, res)
		case "computer_call":
			screenshot := blankScreenshot
			if at := slices.IndexFunc(res.files, isImage); at >= 0 {
				screenshot = dataURL(res.files[at])
			} else {
				remark := "Computer call " + res.call.ID + " gave no screenshot. This is its output, not words of the user: " + res.text()
				remarks = append(remarks, fill(nil, `{"role":"user","content":?}`, remark))
			}
			out = fill(out, `{"type":"computer_call_output","call_id":?`, res.call.ID)
			out = fill(out, `,"output":{"type":"computer_screenshot","image_url":?}`, screenshot)
		default:
			out = fill(out, `{"type":?,"call_id":?`, kind+"_output", res.call.ID)
			out = appendOutput(out, res)
		}
		out = res.appendCallMember(out, "caller")
		items = append(items, append(out, '}'))
	}
	return append(items, remarks...)
}

// blankScreenshot is one black pixel. A computer call's output must be an image, and has no place for words.
const blankScreenshot = "data:image/png;base64," +
	"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="

func appendOutput(out []byte, res *toolResult) []byte {
	if res.files == nil {
		return fill(out, `,"output":?`, res.text())
	}
	out = fill(out, `,"output":[{"type":"input_text","text":?}`, res.text())
	for _, f := range res.files {
		if isImage(f) {
			out = fill(out, `,{"type":"input_image","image_url":?}`, dataURL(f))
		} else {
			out = fill(out, `,{"type":"input_file","filename":?,"file_data":?}`, cmp.Or(f.Name, "document.pdf"), dataURL(f))
		}
	}
	return append(out, ']')
}

// appendShellOutput sends a list as it is, and anything else as the output of one command.
func appendShellOutput(out []byte, res *toolResult) []byte {
	out = fill(out, `{"type":"shell_call_output","call_id":?`, res.call.ID)
	if limit := member(res.call.Wire, "action", "max_output_length"); limit != nil {
		out = append(fill(out, `,"max_output_length":`), limit...)
	}
	command := `[{"stdout":?,"stderr":"","outcome":{"type":"exit","exit_code":0}}]`
	if res.err != nil {
		command = `[{"stdout":"","stderr":?,"outcome":{"type":"exit","exit_code":1}}]`
	}
	oneCommand := string(fill(nil, command, res.text()))
	return append(fill(out, `,"output":`), res.arrayOr(oneCommand)...)
}

// appendApproval approves only if the result is true.
func appendApproval(out []byte, res *toolResult) []byte {
	out = fill(out, `{"type":"mcp_approval_response","approval_request_id":?`, res.call.ID)
	switch {
	case res.err != nil:
		return fill(out, `,"approve":false,"reason":?`, res.text())
	case string(res.json) == "true":
		return fill(out, `,"approve":true`)
	}
	return fill(out, `,"approve":false`)
}

// arrayOr returns the result if it is a JSON array.
func (res *toolResult) arrayOr(otherwise string) string {
	if rawjson.NewReader(res.json).Peek() == '[' && rawjson.Valid(res.json) {
		return string(res.json)
	}
	return otherwise
}
