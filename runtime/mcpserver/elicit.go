package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const (
	// approvalInput is the key of the elicitation in inputRequests, and of its answer in inputResponses.
	approvalInput   = "approval"
	approvalTimeout = 15 * time.Minute
)

var (
	errCannotElicit = errors.New("the MCP client cannot be asked: client does not support elicitation")
	errNotAccepted  = errors.New("the user did not accept")
)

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
	if isSessionless(c.version) {
		return c.elicitByRetry(ctx, a, params)
	}
	return c.elicitNow(ctx, params)
}

// elicitNow sends the client a request, and waits for as long as it can answer.
func (c *call) elicitNow(ctx context.Context, params *mcp.ElicitParams) (approved bool, err error) {
	if c.session == nil || c.session.InitializeParams() == nil || !supportsForms(c.session.InitializeParams().Capabilities) {
		return false, errCannotElicit
	}
	connected := context.Background()
	if c.request != nil {
		connected = c.request.conn.connected
	}
	connected, stop := c.svc.untilShutdown(connected)
	defer stop()

	ask := func(sdkContext context.Context) error {
		waiting, cancel := context.WithTimeout(sdkContext, approvalTimeout)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		defer context.AfterFunc(connected, cancel)()
		answer, err := c.session.Elicit(waiting, params)
		switch {
		case err != nil && waiting.Err() != nil:
			return errors.New("it gave no answer")
		case err == nil && answer.Action != "accept":
			return errNotAccepted
		}
		return err
	}
	if c.post != nil {
		err = c.post.inSDKContext(c.request, ask)
	} else {
		err = ask(c.sdkContext)
	}
	if err != nil && !errors.Is(err, errNotAccepted) {
		return false, fmt.Errorf("the MCP client cannot be asked: %w", err)
	}
	return err == nil, nil
}

// elicitByRetry asks as the sessionless protocol does: the call ends with an
// input_required result, and the client repeats the call with the answer.
func (c *call) elicitByRetry(ctx context.Context, a runtime.Approval, params *mcp.ElicitParams) (approved bool, err error) {
	// A tool whose function calls a confirm tool would run a second time when the client repeats the call.
	if cmp.Or(a.Via, a.Tool) != c.name || c.asked.Swap(true) {
		return false, errors.New("this MCP client can be asked only about the tool that it called")
	}
	req := c.viaSDK
	if req == nil {
		// A direct call brings no answer, so its _meta is all that is needed.
		req = &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{}}
		_ = json.Unmarshal(c.request.Meta, &req.Params.Meta) // isPlainMeta has checked it
	}
	if !supportsForms(req.ClientCapabilities()) {
		c.inputRequired.Store(&toolResult{protocolError: &jsonrpc.Error{
			Code:    mcp.CodeMissingRequiredClientCapabilities,
			Message: a.Tool + " needs its user's approval, and the client does not support elicitation",
			Data:    json.RawMessage(`{"requiredCapabilities":{"elicitation":{"form":{}}}}`),
		}})
		return false, errCannotElicit
	}

	who := ownerOf(ctx)
	subject := fmt.Sprintf("%q %q %q %q %s", who.user, who.runID, who.tokenUser, a.Tool, a.Arguments)
	answer, answered := req.Params.InputResponses[approvalInput].(*mcp.ElicitResult)
	if answered && c.svc.requestStates.redeem(req.Params.RequestState, subject) {
		return answer.Action == "accept", nil
	}
	c.inputRequired.Store(&toolResult{inputRequest: &mcp.CallToolResult{
		InputRequests: mcp.InputRequestMap{approvalInput: params},
		RequestState:  c.svc.requestStates.issue(subject),
	}})
	return false, errors.New("the user is being asked")
}

// supportsForms reports whether a client elicits with forms, as one that names no mode does.
func supportsForms(can *mcp.ClientCapabilities) bool {
	return can != nil && can.Elicitation != nil && (can.Elicitation.Form != nil || can.Elicitation.URL == nil)
}
