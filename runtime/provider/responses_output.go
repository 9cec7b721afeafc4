package provider

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// respondResponses answers each call with the type of item that its own type asks for.
func respondResponses(answers []answer) []json.RawMessage {
	items := make([]json.RawMessage, 0, len(answers))
	var remarks []json.RawMessage
	for i := range answers {
		a := &answers[i]
		kind, _ := rawjson.Unquote(member(a.call.Wire, "type"))
		out := roomFor(*a)
		switch kind {
		case "", "function_call":
			out = fill(out, `{"type":"function_call_output","call_id":?`, a.call.ID)
			if member(a.call.Wire, "namespace") != nil {
				out = a.echo(a.echo(out, "name"), "namespace")
			}
			out = appendOutput(out, a)
		case "shell_call":
			out = appendShellOutput(out, a)
		case "local_shell_call":
			out = fill(out, `{"type":"local_shell_call_output","id":?,"output":?`, a.call.ID, a.text())
		case "apply_patch_call":
			status := "completed"
			if a.err != nil {
				status = "failed"
			}
			out = fill(out, `{"type":"apply_patch_call_output","call_id":?,"status":?,"output":?`, a.call.ID, status, a.text())
		case "tool_search_call":
			out = fill(out, `{"type":"tool_search_output","call_id":?,"execution":"client","tools":`, a.call.ID)
			out = append(out, a.arrayOr("[]")...)
		case approvalRequest:
			out = appendApproval(out, a)
		case "computer_call":
			screenshot := blankScreenshot
			if at := slices.IndexFunc(a.files, isImage); at >= 0 {
				screenshot = dataURL(a.files[at])
			} else {
				remark := "Computer call " + a.call.ID + " gave no screenshot. This is its output, not words of the user: " + a.text()
				remarks = append(remarks, fill(nil, `{"role":"user","content":?}`, remark))
			}
			out = fill(out, `{"type":"computer_call_output","call_id":?`, a.call.ID)
			out = fill(out, `,"output":{"type":"computer_screenshot","image_url":?}`, screenshot)
		default:
			out = appendOutput(fill(out, `{"type":?,"call_id":?`, kind+"_output", a.call.ID), a)
		}
		items = append(items, append(a.echo(out, "caller"), '}'))
	}
	return append(items, remarks...)
}

// blankScreenshot is one black pixel. A computer call's output must be an image, and has no place for words.
const blankScreenshot = "data:image/png;base64," +
	"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="

func appendOutput(out []byte, a *answer) []byte {
	if a.files == nil {
		return fill(out, `,"output":?`, a.text())
	}
	out = fill(out, `,"output":[{"type":"input_text","text":?}`, a.text())
	for _, f := range a.files {
		if isImage(f) {
			out = fill(out, `,{"type":"input_image","image_url":?}`, dataURL(f))
		} else {
			out = fill(out, `,{"type":"input_file","filename":?,"file_data":?}`, cmp.Or(f.Name, "document.pdf"), dataURL(f))
		}
	}
	return append(out, ']')
}

// appendShellOutput sends a list as it is, and anything else as the output of one command.
func appendShellOutput(out []byte, a *answer) []byte {
	out = fill(out, `{"type":"shell_call_output","call_id":?`, a.call.ID)
	if limit := member(member(a.call.Wire, "action"), "max_output_length"); limit != nil {
		out = append(fill(out, `,"max_output_length":`), limit...)
	}
	command := `[{"stdout":?,"stderr":"","outcome":{"type":"exit","exit_code":0}}]`
	if a.err != nil {
		command = `[{"stdout":"","stderr":?,"outcome":{"type":"exit","exit_code":1}}]`
	}
	return append(fill(out, `,"output":`), a.arrayOr(string(fill(nil, command, a.text())))...)
}

// appendApproval approves only if the result is true.
func appendApproval(out []byte, a *answer) []byte {
	out = fill(out, `{"type":"mcp_approval_response","approval_request_id":?`, a.call.ID)
	switch {
	case a.err != nil:
		return fill(out, `,"approve":false,"reason":?`, a.text())
	case string(a.json) == "true":
		return fill(out, `,"approve":true`)
	}
	return fill(out, `,"approve":false`)
}

// arrayOr returns the result if it is a JSON array.
func (a *answer) arrayOr(otherwise string) string {
	if rawjson.NewReader(a.json).Peek() == '[' && rawjson.Valid(a.json) {
		return string(a.json)
	}
	return otherwise
}
