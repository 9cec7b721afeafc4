package mcpserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"math"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/internal/rpc"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

// A service serves one registry through one SDK server. It holds what all clients share.
type service struct {
	reg      *runtime.Registry
	server   *mcp.Server
	options  Options
	unfollow func() // stops following the registry's changes

	// ownsServer is set if this package made the server and gave it to nobody, so that it has no other tools or middleware.
	ownsServer bool
	// answersDirectly is set if a plain request may bypass the SDK.
	answersDirectly bool
	// resource is nil unless the service is served over HTTP with OAuth.
	resource *protectedResource
	// serverInfo is the _meta of each result of the sessionless protocol.
	serverInfo []byte

	cache          atomic.Pointer[toolCache]
	requestStates  requestStates
	unsentProgress budget
	shutdowns      web.Shutdowns

	sdkRequests rpc.Table[*sdkRequest] // by alias
	aliasPrefix string                 // tells this service's aliases from another's on the same server

	mu           sync.Mutex
	placeholders map[string]bool // by tool name
}

// newOwnService returns a service with an SDK server of its own.
func newOwnService(reg *runtime.Registry, o *Options) *service {
	options := o.withDefaults()
	svc := newService(newSDKServer(options), reg, options)
	svc.ownsServer = true
	svc.answersDirectly = true
	svc.serverInfo, _ = json.Marshal(mcp.Meta{mcp.MetaKeyServerInfo: options.identity()}) // strings always marshal
	return svc
}

func newSDKServer(options Options) *mcp.Server {
	return mcp.NewServer(options.identity(), &mcp.ServerOptions{
		Instructions: options.Instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
	})
}

// newService adds reg's tools to server, and keeps them up to date.
func newService(server *mcp.Server, reg *runtime.Registry, options Options) *service {
	svc := &service{reg: reg, server: server, options: options, aliasPrefix: rand.Text()}
	svc.requestStates.key = options.ApprovalKey
	svc.unsentProgress.limit = maxProgressBytes
	svc.cache.Store(&toolCache{})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if list, ok := req.(*mcp.ListToolsRequest); ok {
				return svc.listTools(ctx, list, next)
			}
			return next(ctx, method, req)
		}
	})
	follow := func() {
		svc.cache.Store(&toolCache{})
		svc.syncPlaceholders(reg.Names)
	}
	svc.unfollow = reg.OnChange(follow)
	follow()
	return svc
}

// messageLimit returns the greatest length of a message.
func (svc *service) messageLimit() int {
	return min(svc.reg.Limits().ArgumentBytes, math.MaxInt-envelopeBytes) + envelopeBytes
}

// newRequestBudget returns the budget of all open requests. One client's share, which
// is half of it, has room for the estimated memory of the longest message.
func (svc *service) newRequestBudget() *budget {
	const minBytes, messages = 512 << 20, 16
	longest := min(svc.messageLimit(), math.MaxInt/2/messages)
	return &budget{limit: max(minBytes, messages*longest)}
}
