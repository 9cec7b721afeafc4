package mcpclient

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The pause between attempts doubles from minPause to maxPause. A call cuts it short, but not below minPause.
const (
	minPause = 100 * time.Millisecond
	maxPause = 30 * time.Second
)

// maxReadings is how often a list that keeps changing is read before it is taken as it is.
const maxReadings = 3

// supervise keeps a session open until the connection is closed. It sends the outcome of its first attempt to first.
func (c *Connection) supervise(first chan<- error) {
	defer c.publish(nil, mcp.ErrConnectionClosed)
	pause, loggedDown := minPause, false
	for {
		l, err := c.open()
		c.publish(l, err)
		if first != nil {
			first <- err
			first = nil
			if err != nil && !c.options.KeepTrying {
				return
			}
		}
		if err == nil {
			if loggedDown {
				l.logger.Info("an outside server is up again")
			}
			started := time.Now()
			loggedDown, err = false, c.follow(l)
			if time.Since(started) > maxPause {
				pause = minPause
			}
		}
		if c.ctx.Err() != nil {
			return
		}
		if err != nil && !loggedDown {
			c.logger.Warn("an outside server is down", "server", c.state.Load().server, "error", withoutURL(err))
			loggedDown = true
		}
		if !canRedial(c.transport) || !c.sleep(minPause, nil) || !c.sleep(pause-minPause, c.wanted) {
			return
		}
		pause = min(2*pause, maxPause)
	}
}

// open opens a session and brings the registry up to date.
func (c *Connection) open() (*link, error) {
	l, err := c.dial()
	if err != nil {
		return nil, err
	}
	if err := c.refresh(l); err != nil {
		l.abort()
		<-l.ended
		return nil, err
	}
	return l, nil
}

func (c *Connection) refresh(l *link) error {
	ctx, cancel := context.WithTimeout(c.ctx, answerTimeout)
	defer cancel()
	for readings := 1; ; readings++ {
		select {
		case <-c.stale: // this reading will have that change
		default:
		}
		list, err := l.list(ctx)
		if err != nil {
			return err
		}
		// A change between two pages can hide a tool that has not changed.
		if len(c.stale) == 0 || readings == maxReadings {
			c.publish(l, nil) // a tool can be called as soon as it joins
			c.mirror.update(c.ctx, &l.session, list)
			return nil
		}
	}
}

// follow keeps the registry up to date until another session is needed. The error is nil if l can serve calls until then.
func (c *Connection) follow(l *link) error {
	var retry <-chan time.Time
	pause := minPause
	for {
		select {
		case <-l.ended:
			c.publish(nil, l.cause)
			return l.cause
		case <-l.deaf:
			return nil
		case <-c.stale:
		case <-retry:
		}
		err := c.refresh(l)
		switch {
		case err == nil:
			retry, pause = nil, minPause
		case errors.Is(err, errRejected):
			c.publish(nil, err)
			return err
		default:
			// The session may still work, and a new one would lose what the server remembers of it. If it does not, it ends.
			if retry == nil && (isAnswer(err) || errors.Is(err, context.DeadlineExceeded)) {
				l.logger.Warn("an outside server's tools cannot be listed, and stay as they were", "error", withoutURL(err))
			}
			retry, pause = time.After(pause), min(2*pause, maxPause)
			continue
		}
		c.sleep(minPause, l.ended) // a server may announce changes without end
	}
}

// publish says which link calls are to take, or why there is none. The one before is closed once its calls have ended.
func (c *Connection) publish(l *link, err error) {
	old := c.state.Load()
	if l != nil && l == old.link {
		return
	}
	next := &state{link: l, server: old.server, err: err, replaced: make(chan struct{})}
	if l != nil {
		next.server = l.server
	}
	c.state.Store(next)
	close(old.replaced)
	if old.link != nil {
		c.running.Go(func() { _ = old.link.sdk.Close() }) // its own goroutine waits for the outcome
	}
}

// sleep waits for d or for wake, and reports whether the connection is still open.
func (c *Connection) sleep(d time.Duration, wake <-chan struct{}) bool {
	select {
	case <-time.After(d):
	case <-wake:
	case <-c.ctx.Done():
	}
	return c.ctx.Err() == nil
}

// withoutURL returns err's text with only the host of any URL, whose path or query may hold a key.
func withoutURL(err error) string {
	failed, ok := errors.AsType[*url.Error](err)
	if !ok {
		return err.Error()
	}
	host := "the server"
	if u, err := url.Parse(failed.URL); err == nil {
		host = u.Host
	}
	return strings.ReplaceAll(err.Error(), failed.URL, host)
}
