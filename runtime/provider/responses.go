package provider

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/rawjson"
)

// OpenAIResponses is the Responses API. Its messages are input items, and the
// model's message alone is the array of output items.
var OpenAIResponses = add(&Provider{
	name: "openai-responses", toolNames: openAINames,
	plain: openAIPlain, strict: openAIStrict,
	define: defineResponses, read: readResponses, stream: responsesStream, files: openAIFiles, respond: respondResponses,
	searchTool: `{"type":"tool_search"}`,
})

// defineResponses states strict even when it is false. Left out, the service would make the schema strict by itself.
func defineResponses(f function) *jsontree.Value {
	return f.addTo(newFunctionTool(), "parameters").Set("strict", jsontree.NewBool(f.strict))
}

// responsesStops has the statuses of a response, and the reasons for an incomplete one.
var responsesStops = stopReasons{
	"completed": Answered, "incomplete": CutOff,
	"max_output_tokens": CutOff, "max_messages": CutOff, "steered": CutOff, "content_filter": Refused,
}

var (
	responsesCall   = &callPaths{id: []string{"call_id"}, name: []string{"name"}, arguments: []string{"arguments"}, quoted: true}
	responsesNative = &callPaths{id: []string{"call_id"}}
)

// A responsesReader reads the output items of one response.
type responsesReader struct {
	*reply
	in *rawjson.Reader

	commentary        []byte
	answered          bool            // there is a message that is not commentary
	unfinished        bool            // there is an item that an answer should follow
	serverCalls       map[string]bool // the IDs of the calls that the service has made itself
	trailingReasoning int             // how many reasoning items end the list so far
}

func readResponses(in *rawjson.Reader) (*reply, error) {
	var output []byte
	r := responsesReader{reply: newReply(""), in: in}
	if in.Peek() == '[' {
		output = in.Array(r.item)
	} else {
		output = r.response()
	}
	// Reasoning is refused without the item that it led to.
	r.items = r.items[:len(r.items)-r.trailingReasoning]
	r.calls = slices.DeleteFunc(r.calls, func(c call) bool { return r.serverCalls[c.ID] })
	if !r.answered {
		r.text = r.commentary
		if r.unfinished && len(r.calls) == 0 {
			r.setStop(Paused, r.reason)
		}
	}
	return r.orError(output != nil)
}

// response reads a whole response, and returns its array of output items.
func (r *responsesReader) response() (output []byte) {
	var status, reason string
	in := r.in
	in.Object(func(key string) {
		switch key {
		case "output":
			output = in.Array(r.item)
		case "status":
			status = in.Text()
		case "incomplete_details":
			in.Member("reason", func() { reason = in.Text() })
		case "error":
			in.Member("message", func() { r.detail = in.Text() })
		}
	})
	r.isBody, r.ended = true, status != "" || reason != ""
	if r.ended {
		reason = cmp.Or(reason, status)
		stop := cmp.Or(responsesStops[reason], Failed)
		r.setStop(cmp.Or(responsesStops[status], Failed), reason)
		r.setStop(stop, reason)
		if r.stop == stop {
			r.reason = reason // it says more than an item's status does
		}
	}
	return output
}

// An outputItem has the fields of every type of item that are read.
type outputItem struct {
	call
	kind, status, phase, namespace      string
	content, input, wire                []byte
	hasCaller, hasCreator, runsOnServer bool
}

func (r *responsesReader) readItem() (item outputItem) {
	in := r.in
	item.wire = in.Object(func(key string) {
		switch key {
		case "type":
			item.kind = in.Text()
		case "status":
			item.status = in.Text()
		case "phase":
			item.phase = in.Text()
		case "call_id":
			item.ID = in.Text()
		case "name":
			item.Name = in.Text()
		case "namespace":
			item.namespace = in.Text()
		case "arguments":
			item.Arguments = in.Embedded()
		case "input":
			item.input = in.Raw()
		case "caller":
			item.hasCaller = in.Peek() == '{'
		case "created_by":
			item.hasCreator = true
		case "execution":
			item.runsOnServer = in.Text() == "server" || item.runsOnServer
		case "environment":
			in.Member("type", func() { item.runsOnServer = in.Text() == "container_reference" || item.runsOnServer })
		case "content":
			in.Array(func() { item.content = append(item.content, readContentPart(in, r.reply)...) })
		}
	})
	return item
}

// item reads one output item, and adds it to the reply.
func (r *responsesReader) item() {
	item := r.readItem()
	if item.wire == nil {
		return
	}
	if item.kind == "reasoning" {
		r.trailingReasoning++
	} else {
		r.trailingReasoning = 0
	}
	if item.isPartial() {
		r.setStop(CutOff, item.status)
	}
	if item.hasCreator && strings.HasPrefix(item.kind, "tool_search_") {
		item.wire = withMember(item.wire, []string{"created_by"}, nil) // the input forms of these items have no such key
	}
	if item.needsResult() {
		r.keepCall(item.wire, item.asCall())
		return
	}
	r.keep(item.wire)
	switch {
	case item.kind == "message" && item.phase == "commentary":
		r.commentary = append(r.commentary, item.content...)
		r.unfinished = true
	case item.kind == "message":
		r.text = append(r.text, item.content...)
		r.answered = true
	case item.kind == "program", item.kind == "program_output", item.kind == "compaction", item.kind == "tool_search_call":
		r.unfinished = true
	case strings.HasSuffix(item.kind, "_output") && item.ID != "":
		if r.serverCalls == nil {
			r.serverCalls = map[string]bool{}
		}
		r.serverCalls[item.ID] = true
	}
}

// isPartial reports whether the model had not finished the item. A native call is
// in_progress for as long as it waits for the application.
func (item *outputItem) isPartial() bool {
	if item.kind == "function_call" || item.kind == "message" {
		return item.status != "" && item.status != "completed"
	}
	return item.needsResult() && item.status == "incomplete"
}

// needsResult reports whether the item needs a result from the application. Calls that only
// the service makes, such as web searches, have no call_id.
func (item *outputItem) needsResult() bool {
	isCall := slices.Contains(clientCalls, item.kind) || strings.HasSuffix(item.kind, "_call") && item.ID != ""
	return isCall && !item.runsOnServer
}

const approvalRequest = "mcp_approval_request"

var clientCalls = []string{
	"function_call", "custom_tool_call", "shell_call", "local_shell_call", "apply_patch_call", "computer_call", approvalRequest,
}

func (item *outputItem) asCall() call {
	c := item.call
	c.paths, c.native = responsesNative, true
	switch item.kind {
	case "function_call":
		c.paths, c.native = responsesCall, false
	case "custom_tool_call":
		c.Arguments = bytes.Clone(item.input)
	default:
		c.Name, c.Arguments = item.kind, bytes.Clone(item.wire)
	}
	if item.kind == approvalRequest {
		c.ID = textOf(member(item.wire, "id"))
		c.paths = opaqueCall
	}
	if item.namespace != item.Name { // the service puts a deferred function in a namespace of its own name
		c.setNamespace(item.namespace)
	}
	if c.native || item.hasCaller {
		c.Wire = bytes.Clone(item.wire)
	}
	return c
}
