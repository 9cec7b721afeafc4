package mcpserver

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const (
	// maxSessionBytes is the most that one session keeps of its initialize request.
	maxSessionBytes = 2 << 20
	// checksPerTimeout is how often a session is looked at. To watch each connection would slow every call.
	checksPerTimeout = 4
)

var sessionNotFound = &refusal{http.StatusNotFound, jsonrpc.CodeInvalidRequest, "session not found"}

// An owner is whom a session or a question belongs to.
type owner struct {
	user, run string // the Run's ID counts only where it has no user
	token     string // the user that the SDK's auth package has found, if it is in use
}

func ownerOf(ctx context.Context) owner {
	var who owner
	if run := runtime.RunFrom(ctx); run != nil && run.User != "" {
		who.user = run.User
	} else if run != nil {
		who.run = run.ID
	}
	if token := auth.TokenInfoFromContext(ctx); token != nil {
		who.token = token.UserID
	}
	return who
}

// A session is an HTTP session of the protocols before 2026-07-28. Its idle time
// is kept here because the SDK does not see direct calls.
type session struct {
	owner    owner
	requests *requestTable
	// These are set before the session can be found.
	sdk     *mcp.ServerSession
	version string
	timer   *time.Timer
	// bytes is 0 once the session has ended. The table's lock guards it.
	bytes int

	mu sync.Mutex
	// links has the HTTP requests that are being served, each with when its client was found to have hung up.
	links     map[*link]time.Time
	idleSince time.Time
}

// enter keeps the session alive for as long as the client of l is connected, until leave.
func (s *session) enter(l *link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.links[l] = time.Time{}
}

func (s *session) leave(l *link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.links[l].IsZero() {
		s.idleSince = time.Now()
	}
	delete(s.links, l)
}

// inspect returns how long the session has had no connection. To hang up is not
// to cancel, so a call goes on without its client, but here it is cancelled after the timeout.
func (s *session) inspect(now time.Time, timeout time.Duration) (idleFor time.Duration, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	idle = true
	for l, hungUp := range s.links {
		switch {
		case l.connected.Err() == nil:
			idle = false
		case hungUp.IsZero():
			s.links[l], s.idleSince = now, now
		case now.Sub(hungUp) >= timeout:
			s.requests.cancelFunc(func(r *request) bool { return r.link == l })
		}
	}
	return now.Sub(s.idleSince), idle
}

// A sessionTable holds a handler's sessions, within a limit on their bytes.
type sessionTable struct {
	limit    int
	timeout  time.Duration
	requests *budget

	mu      sync.RWMutex
	byID    map[string]*session
	bytes   int
	byOwner map[owner]int // bytes
}

// find returns nil both if there is no such session and if it is another owner's.
func (t *sessionTable) find(id string, who owner) *session {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if s := t.byID[id]; s != nil && s.owner == who {
		return s
	}
	return nil
}

// reserve makes room for the session that the initialize request m asks for. It
// is then either started or ended.
func (t *sessionTable) reserve(who owner, m *message) (*session, *refusal) {
	// Copied, since they may be parts of a longer string.
	who = owner{strings.Clone(who.user), strings.Clone(who.run), strings.Clone(who.token)}
	size := m.weight() + len(who.user) + len(who.run) + len(who.token)
	if size > maxSessionBytes {
		return nil, tooLarge("a session would need more than %d bytes to keep this %s request", maxSessionBytes, methodInitialize)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.bytes+size > t.limit {
		victim := t.leastNeeded()
		if victim == nil {
			return nil, busy("the server has no room for another session; try again later")
		}
		t.endLocked(victim)
	}
	t.bytes += size
	t.byOwner[who] += size
	return &session{owner: who, bytes: size, requests: newRequestTable(t.requests), links: map[*link]time.Time{}}, nil
}

// leastNeeded returns the session that has been idle longest, among those of the
// owner who holds most. So a client that opens sessions without end loses its own.
func (t *sessionTable) leastNeeded() (found *session) {
	var mostHeld int
	var longest time.Duration
	now := time.Now()
	for _, s := range t.byID {
		idleFor, idle := s.inspect(now, t.timeout)
		held := t.byOwner[s.owner]
		if idle && (held > mostHeld || held == mostHeld && idleFor > longest) {
			found, mostHeld, longest = s, held, idleFor
		}
	}
	return found
}

// start lets s be found, as the session that the SDK has opened.
func (t *sessionTable) start(s *session, sdk *mcp.ServerSession, version string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.bytes == 0 { // it has ended
		return
	}
	s.sdk, s.version = sdk, version
	s.idleSince = time.Now()
	id := sdk.ID()
	t.byID[id] = s
	// The timer has only the id, since even a stopped one may keep its function for long.
	s.timer = time.AfterFunc(t.timeout/checksPerTimeout, func() { t.check(id) })
	go func() {
		_ = sdk.Wait() // how it ended is of no use to anyone
		t.end(s)
	}()
}

// check ends a session that has been idle for the timeout.
func (t *sessionTable) check(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byID[id]
	if s == nil {
		return
	}
	idleFor, idle := s.inspect(time.Now(), t.timeout)
	next := t.timeout / checksPerTimeout
	if idle {
		next = min(next, t.timeout-idleFor)
	}
	if idle && idleFor >= t.timeout {
		t.endLocked(s)
		return
	}
	s.timer.Reset(next)
}

// end closes s, and cancels its calls.
func (t *sessionTable) end(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endLocked(s)
}

// endUnlessStarted gives up the room of a session that was not opened after all.
func (t *sessionTable) endUnlessStarted(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.sdk == nil {
		t.endLocked(s)
	}
}

func (t *sessionTable) endLocked(s *session) {
	if s.bytes == 0 {
		return
	}
	t.bytes -= s.bytes
	t.byOwner[s.owner] -= s.bytes
	if t.byOwner[s.owner] == 0 {
		delete(t.byOwner, s.owner)
	}
	s.bytes = 0
	s.requests.close()
	if s.sdk != nil {
		delete(t.byID, s.sdk.ID())
		s.timer.Stop()
		go s.sdk.Close() // it waits for the calls, and its error is that of closing nothing
	}
}
