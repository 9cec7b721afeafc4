package mcpserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"math"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

// A bridge joins a registry to an SDK server.
type bridge struct {
	reg      *runtime.Registry
	server   *mcp.Server
	options  Options
	unfollow func()
	// private is set if the server has only these tools, and nobody else can add middleware to it.
	private bool
	// completion ends each direct result of the sessionless protocol. Without it no request is direct.
	completion []byte

	cache     atomic.Pointer[toolCache]
	questions questions
	progress  budget
	shutdowns sync.Map // *http.Server -> a context that ends when it shuts down

	tickets      sync.Map // number -> *ticket
	ticketPrefix string   // tells this bridge's tickets from another's on the same server

	mu       sync.Mutex
	standIns map[string]bool
}

// newBridge returns a bridge to a private server.
func newBridge(reg *runtime.Registry, o *Options) *bridge {
	options := o.withDefaults()
	b := attach(newSDKServer(options), reg, options)
	b.private = true
	meta, _ := json.Marshal(mcp.Meta{mcp.MetaKeyServerInfo: options.identity()}) // strings always marshal
	b.completion = append([]byte(`,"resultType":"complete","_meta":`), meta...)
	return b
}

func newSDKServer(options Options) *mcp.Server {
	return mcp.NewServer(options.identity(), &mcp.ServerOptions{
		Instructions: options.Instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
}

func attach(server *mcp.Server, reg *runtime.Registry, options Options) *bridge {
	b := &bridge{reg: reg, server: server, options: options, ticketPrefix: rand.Text()}
	b.questions.key = options.ApprovalKey
	b.progress.limit = maxProgressBytes
	b.cache.Store(&toolCache{})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if list, ok := req.(*mcp.ListToolsRequest); ok {
				return b.list(ctx, list, next)
			}
			return next(ctx, method, req)
		}
	})
	follow := func() {
		b.cache.Store(&toolCache{})
		b.mirror(reg.Names)
	}
	b.unfollow = reg.OnChange(follow)
	follow()
	return b
}

func (b *bridge) messageLimit() int {
	return min(b.reg.Limits().ArgumentBytes, math.MaxInt-envelopeBytes) + envelopeBytes
}

// newRequestBudget returns the budget of all open requests. Half of it, which is
// one client's share, has room for a message of the greatest length, as it is weighed.
func (b *bridge) newRequestBudget() *budget {
	const atLeast, messages = 512 << 20, 16
	return &budget{limit: max(atLeast, messages*min(b.messageLimit(), math.MaxInt/2/messages))}
}
