// Package serve puts MCP, REST and the playground on one address, as
// `toolgen serve` does.
package serve

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// DefaultAddr is where a server listens unless told otherwise.
const DefaultAddr = "127.0.0.1:8080"

// ErrTokenNeeded refuses to serve other machines without [Options.Token].
var ErrTokenNeeded = errors.New("an address that is not loopback needs a token")

// Options configure a server. A nil *Options means the defaults.
type Options struct {
	// Addr is where [Listen] listens; [DefaultAddr] unless set.
	Addr string
	// Token, if set, must come with every request: as a bearer token or, from a
	// browser, as the password of basic authentication.
	Token string
	// Key opens the playground, at /KEY/, where there is no Token. Unless it is set,
	// a random one is made, and the link that has it is logged.
	Key string
	// AllowedHosts are the names, with or without a port, that clients may know
	// the server by, besides loopback ones and its own IP address.
	AllowedHosts []string
	// Name is what clients are told that the server is called.
	Name string
	// Run, if set, is the Run of each call over MCP and REST, and the playground's first.
	Run *runtime.Run
	// Grace is how long calls may go on once the server is told to stop; ten seconds unless set.
	Grace time.Duration
}

// ListenAndServe is [Listen], then [Serve].
func ListenAndServe(ctx context.Context, reg *runtime.Registry, o *Options) error {
	listener, err := Listen(ctx, o)
	if err != nil {
		return err
	}
	return Serve(ctx, listener, reg, o)
}

// Listen listens on o.Addr, which must be a loopback address unless there is a token.
func Listen(ctx context.Context, o *Options) (net.Listener, error) {
	o = cmp.Or(o, &Options{})
	addr, err := net.ResolveTCPAddr("tcp", cmp.Or(o.Addr, DefaultAddr))
	if err != nil {
		return nil, err
	}
	if err := o.checkAddr(addr); err != nil {
		return nil, err
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", addr.String())
}

// checkAddr refuses to serve other machines without a token.
func (o *Options) checkAddr(addr net.Addr) error {
	if tcp, ok := addr.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() && o.Token == "" {
		return fmt.Errorf("%s: %w", addr, ErrTokenNeeded)
	}
	return nil
}

// Serve serves [Handler] on listener until ctx ends, then closes it and lets the
// calls in flight finish. Requests have ctx's values, such as those of [runtime.Provide].
func Serve(ctx context.Context, listener net.Listener, reg *runtime.Registry, o *Options) error {
	o = cmp.Or(o, &Options{})
	if err := o.checkAddr(listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	if o.Token == "" && o.Key == "" {
		o = new(*o)
		o.Key = rand.Text()
		reg.Logger().InfoContext(ctx, "open the playground", "link", "http://"+listener.Addr().String()+"/"+o.Key+"/")
	}
	server := &http.Server{
		Handler:           Handler(reg, o),
		BaseContext:       func(net.Listener) context.Context { return context.WithoutCancel(ctx) },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(reg.Logger().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), cmp.Or(o.Grace, 10*time.Second))
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		return errors.Join(fmt.Errorf("requests were cut short: %w", err), server.Close())
	}
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
