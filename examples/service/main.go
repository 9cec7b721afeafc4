// Service is a support agent for several shops, which can run as many replicas. It streams
// the model's words, uses another team's MCP server, and lets large refunds wait for a manager.
// See README.md for how to run it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/openai/openai-go/v3"
	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/mcpclient"
	"github.com/toolgen/toolgen/runtime/redisstore"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("service", flag.ExitOnError)
	addr := flags.String("addr", "127.0.0.1:8080", "the `address` to listen on")
	redisAddr := flags.String("redis", "127.0.0.1:6379", "the `address` of Redis")
	data := flags.String("data", "data", "the `directory` of chats and refunds, which replicas share")
	model := flags.String("model", "gpt-5", "the model's `name`; OPENAI_BASE_URL and OPENAI_API_KEY say where it is")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if err := os.MkdirAll(*data, 0o700); err != nil {
		return err
	}

	reg, err := newRegistry(ctx, *redisAddr, &Ledger{path: filepath.Join(*data, "refunds.txt")})
	if err != nil {
		return err
	}
	defer reg.Close()
	s := &service{reg: reg, chats: chatStore{dir: *data}, client: openai.NewClient(), model: *model}

	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	server := &http.Server{Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}

// newRegistry returns the ledger's tools and the warehouse's. Calls that wait for approval are recorded in Redis.
func newRegistry(ctx context.Context, redisAddr string, ledger *Ledger) (*runtime.Registry, error) {
	store, err := redisstore.New(redis.NewClient(&redis.Options{Addr: redisAddr}), "support")
	if err != nil {
		return nil, err
	}
	askLater := func(context.Context, runtime.Approval) (bool, error) { return false, runtime.ErrPending }
	reg := runtime.NewRegistry(runtime.WithStore(store), runtime.WithApprover(askLater))
	if err := reg.Register(ledger.Tools()...); err != nil {
		return nil, err
	}

	warehouse := exec.Command("node", "warehouse/server.mjs")
	warehouse.Stderr = os.Stderr
	_, err = mcpclient.Connect(ctx, reg, &mcp.CommandTransport{Command: warehouse}, &mcpclient.Options{
		Name:   "warehouse",
		Prefix: "warehouse_",
		Edit:   func(_ string, tool *runtime.Tool) { tool.Timeout = time.Minute },
	})
	return reg, err
}
