package mcpserver

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const (
	questionID   = "approval"
	questionLife = 15 * time.Minute
)

// A dialogue is how a call reaches its client.
type dialogue struct {
	session *mcp.ServerSession   // set if the server may send the client a request
	request *mcp.CallToolRequest // set if the call came through the SDK

	asked    atomic.Bool
	question atomic.Pointer[mcp.CallToolResult] // sent in place of the result
}

// Elicit is a [runtime.Approver] that asks the user of the MCP client that made
// the call. It denies a call that came another way, or whose client cannot ask.
func Elicit(ctx context.Context, a runtime.Approval) (approved bool, err error) {
	c, _ := ctx.Value(callKey{}).(*call)
	if c == nil {
		return false, errors.New("the call came a way that has nobody to ask")
	}
	params := &mcp.ElicitParams{
		Mode:            "form",
		Message:         runtime.Redact(ctx, fmt.Sprintf("Allow %s to run with these arguments?\n\n%s", cmp.Or(a.Title, a.Tool), a.Arguments)),
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	}
	if c.dialogue.session == nil {
		return c.askByRetry(ctx, a, params)
	}
	answer, err := c.dialogue.session.Elicit(ctx, params)
	if err != nil {
		return false, fmt.Errorf("the MCP client cannot be asked: %w", err)
	}
	return answer.Action == "accept", nil
}

// askByRetry asks as the sessionless protocol does: the call ends with a
// question, and the client repeats it with the answer.
func (c *call) askByRetry(ctx context.Context, a runtime.Approval, params *mcp.ElicitParams) (approved bool, err error) {
	req := c.dialogue.request
	// A tool that calls a confirm tool would have to run twice.
	if req == nil || a.Tool != c.name || c.dialogue.asked.Swap(true) {
		return false, errors.New("this MCP client can be asked only about the tool that it called")
	}
	if can := req.ClientCapabilities(); can == nil || can.Elicitation == nil || can.Elicitation.Form == nil && can.Elicitation.URL != nil {
		return false, errors.New("the MCP client cannot be asked: client does not support elicitation")
	}
	subject := fmt.Sprintf("%q %q %s", ownerOf(runtime.RunFrom(ctx)), a.Tool, a.Arguments)
	if answer, ok := req.Params.InputResponses[questionID].(*mcp.ElicitResult); ok && c.bridge.redeem(req.Params.RequestState, subject) {
		return answer.Action == "accept", nil
	}
	expiry := strconv.FormatInt(time.Now().Add(questionLife).Unix(), 10)
	c.dialogue.question.Store(&mcp.CallToolResult{
		InputRequests: mcp.InputRequestMap{questionID: params},
		RequestState:  c.bridge.sign(expiry+"."+rand.Text(), subject),
	})
	return false, errors.New("the user is being asked")
}

func (b *bridge) sign(stamp, subject string) (state string) {
	mac := hmac.New(sha256.New, b.options.ApprovalKey)
	fmt.Fprintf(mac, "%q %s", stamp, subject)
	return fmt.Sprintf("%s:%x", stamp, mac.Sum(nil))
}

// redeem reports whether state is that of an open question about subject, and closes it.
func (b *bridge) redeem(state, subject string) bool {
	stamp, _, _ := strings.Cut(state, ":")
	seconds, _, _ := strings.Cut(stamp, ".")
	expiry, err := strconv.ParseInt(seconds, 10, 64)
	left := time.Until(time.Unix(expiry, 0))
	if err != nil || left <= 0 || !hmac.Equal([]byte(state), []byte(b.sign(stamp, subject))) {
		return false
	}
	if _, used := b.answered.LoadOrStore(stamp, nil); used {
		return false
	}
	time.AfterFunc(left, func() { b.answered.Delete(stamp) })
	return true
}
