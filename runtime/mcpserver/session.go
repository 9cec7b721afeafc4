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

// maxSessionBytes is the most that one session keeps of its initialize request.
const maxSessionBytes = 2 << 20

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
	timeout  time.Duration
	requests *requestTable
	// These are set before the session can be found.
	sdk     *mcp.ServerSession
	version string
	idle    *time.Timer
	// bytes is 0 once the session has ended. The table's lock guards it.
	bytes int

	mu          sync.Mutex
	connections int
	idleSince   time.Time
}

// attend keeps the session alive while the client of one HTTP request is
// connected. To hang up is not to cancel, so its calls go on, but only for as
// long as the session would without them.
func (s *session) attend(from *link) (done func()) {
	s.enter()
	finished := make(chan struct{})
	stop := context.AfterFunc(from.connected, func() {
		s.leave()
		select {
		case <-finished:
		case <-time.After(s.timeout):
			s.requests.cancelFunc(func(r *request) bool { return r.link == from })
		}
	})
	return func() {
		close(finished)
		if stop() {
			s.leave()
		}
	}
}

func (s *session) enter() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections++
}

func (s *session) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections--
	s.idleSince = time.Now()
}

// idleFor returns how long the session has had no connection.
func (s *session) idleFor(now time.Time) (_ time.Duration, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.connections > 0 {
		return 0, false
	}
	return now.Sub(s.idleSince), true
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
	return &session{owner: who, bytes: size, timeout: t.timeout, requests: newRequestTable(t.requests)}, nil
}

// leastNeeded returns the session that has been idle longest, among those of the
// owner who holds most. So a client that opens sessions without end loses its own.
func (t *sessionTable) leastNeeded() (found *session) {
	var mostHeld int
	var longest time.Duration
	now := time.Now()
	for _, s := range t.byID {
		idleFor, idle := s.idleFor(now)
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
	s.idle = time.AfterFunc(s.timeout, func() { t.expire(s) })
	t.byID[sdk.ID()] = s
	go func() {
		_ = sdk.Wait() // how it ended is of no use to anyone
		t.end(s)
	}()
}

// expire ends s if it has been idle for its timeout, and otherwise looks again when it could have been.
func (t *sessionTable) expire(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	idleFor, _ := s.idleFor(time.Now())
	if idleFor >= s.timeout {
		t.endLocked(s)
	} else if s.bytes > 0 {
		s.idle.Reset(s.timeout - idleFor)
	}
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
		s.idle.Stop()
		go s.sdk.Close() // it waits for the calls, and its error is that of closing nothing
	}
}
