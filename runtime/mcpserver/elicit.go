package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const (
	questionID   = "approval"
	questionLife = 15 * time.Minute
)

var errCannotElicit = errors.New("the MCP client cannot be asked: client does not support elicitation")

// A dialogue is how a call reaches its client.
type dialogue struct {
	session *mcp.ServerSession // nil for a direct call outside a session
	// withSDK runs do in a context from which the session's requests go to this call's client.
	withSDK func(do func(sdk context.Context))

	// These are for the sessionless protocol, in which the server sends no requests.
	sent    *mcp.CallToolRequest // nil for a direct call
	asked   atomic.Bool
	pending atomic.Pointer[pendingApproval]
}

// A pendingApproval is sent in place of a denial: the question, or why there can be none.
type pendingApproval struct {
	question *mcp.CallToolResult
	failure  *jsonrpc.Error
}

// Elicit is a [runtime.Approver] that asks the user of the MCP client that made
// the call. It denies a call that came another way, or whose client cannot ask,
// hangs up or gives no answer within 15 minutes.
func Elicit(ctx context.Context, a runtime.Approval) (approved bool, err error) {
	c, _ := ctx.Value(callKey{}).(*call)
	if c == nil {
		return false, errors.New("the call came a way that has nobody to ask")
	}
	question := fmt.Sprintf("Allow %s to run with these arguments?\n\n%s", cmp.Or(a.Title, a.Tool), a.Arguments)
	params := &mcp.ElicitParams{
		Mode:            "form",
		Message:         runtime.Redact(ctx, question),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	}
	if c.sessionless() {
		return c.askByRetry(ctx, a, params)
	}
	return c.askNow(ctx, params)
}

// askNow sends the client a request, and waits for as long as it can answer.
func (c *call) askNow(ctx context.Context, params *mcp.ElicitParams) (approved bool, err error) {
	if c.dialogue.session == nil {
		return false, errCannotElicit
	}
	connected := context.Background()
	if c.request != nil {
		connected = c.request.connected
	}
	connected, stop := c.bridge.untilShutdown(connected)
	defer stop()

	var answer *mcp.ElicitResult
	err = errRequestEnded
	c.dialogue.withSDK(func(sdk context.Context) {
		waiting, cancel := context.WithTimeout(sdk, questionLife)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		defer context.AfterFunc(connected, cancel)()
		answer, err = c.dialogue.session.Elicit(waiting, params)
		if err != nil && waiting.Err() != nil {
			err = errors.New("it gave no answer")
		}
	})
	if err != nil {
		return false, fmt.Errorf("the MCP client cannot be asked: %w", err)
	}
	return answer.Action == "accept", nil
}

// askByRetry asks as the sessionless protocol does: the call ends with a
// question, and the client repeats it with the answer.
func (c *call) askByRetry(ctx context.Context, a runtime.Approval, params *mcp.ElicitParams) (approved bool, err error) {
	req := c.dialogue.sent
	// A tool that calls a confirm tool would have to run twice.
	if req == nil || a.Tool != c.name || c.dialogue.asked.Swap(true) {
		return false, errors.New("this MCP client can be asked only about the tool that it called")
	}
	if !showsForms(req.ClientCapabilities()) {
		c.dialogue.pending.Store(&pendingApproval{failure: &jsonrpc.Error{
			Code:    mcp.CodeMissingRequiredClientCapabilities,
			Message: c.name + " needs its user's approval, and the client does not support elicitation",
			Data:    json.RawMessage(`{"requiredCapabilities":{"elicitation":{"form":{}}}}`),
		}})
		return false, errCannotElicit
	}

	who := ownerOf(ctx)
	subject := fmt.Sprintf("%q %q %q %q %s", who.user, who.run, who.token, a.Tool, a.Arguments)
	answer, answered := req.Params.InputResponses[questionID].(*mcp.ElicitResult)
	if answered && c.bridge.questions.redeem(req.Params.RequestState, subject) {
		return answer.Action == "accept", nil
	}
	c.dialogue.pending.Store(&pendingApproval{question: &mcp.CallToolResult{
		InputRequests: mcp.InputRequestMap{questionID: params},
		RequestState:  c.bridge.questions.open(subject),
	}})
	return false, errors.New("the user is being asked")
}

// showsForms reports whether a client elicits with forms, as one that names no mode does.
func showsForms(can *mcp.ClientCapabilities) bool {
	return can != nil && can.Elicitation != nil && (can.Elicitation.Form != nil || can.Elicitation.URL == nil)
}
