package mcpserver

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolgen/toolgen/runtime"
)

const (
	// maxSessionBytes is the most that one session keeps of its initialize request.
	maxSessionBytes = 2 << 20
	// checksPerTimeout is how often a session's connections are checked. To watch each one would slow every call.
	checksPerTimeout = 4
)

// An owner is whom a session or an approval belongs to.
type owner struct {
	user      string
	runID     string // only where the Run has no user
	tokenUser string // the user that the SDK's auth package has found, if it is in use
}

func ownerOf(ctx context.Context) owner {
	var who owner
	if run := runtime.RunFrom(ctx); run != nil && run.User != "" {
		who.user = run.User
	} else if run != nil {
		who.runID = run.ID
	}
	if token := auth.TokenInfoFromContext(ctx); token != nil {
		who.tokenUser = token.UserID
	}
	return who
}

// A session is an HTTP session of the protocols before 2026-07-28. Its idle time
// is kept here because the SDK does not see direct calls.
type session struct {
	owner    owner
	bytes    int // an estimate of its memory
	requests *requestTable
	sdk      *mcp.ServerSession
	version  string
	timer    *time.Timer // for the next check

	mu sync.Mutex
	// hungUpAt has the HTTP requests that are being served. The time is zero until a check finds that the client has hung up.
	hungUpAt  map[*connection]time.Time
	idleSince time.Time
}

// newSession returns the session for an initialize request, which the SDK has yet to answer.
func newSession(r *request, serverBudget *budget) (*session, *refusal) {
	who := ownerOf(r.ctx)
	// Copied, since they may be parts of a longer string.
	who = owner{strings.Clone(who.user), strings.Clone(who.runID), strings.Clone(who.tokenUser)}
	size := estimateMemory(&r.Message) + len(who.user) + len(who.runID) + len(who.tokenUser)
	if size > maxSessionBytes {
		return nil, tooLarge("a session would need more than %d bytes to keep this initialize request", maxSessionBytes)
	}
	return &session{owner: who, bytes: size, requests: newRequestTable(serverBudget), hungUpAt: map[*connection]time.Time{}}, nil
}

// enter keeps the session alive until conn leaves it or its client hangs up.
func (s *session) enter(conn *connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hungUpAt[conn] = time.Time{}
}

func (s *session) leave(conn *connection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hungUpAt[conn].IsZero() {
		s.idleSince = time.Now()
	}
	delete(s.hungUpAt, conn)
}

// checkConnections reports whether no client is connected, and for how long. It also
// cancels the calls whose client hung up a timeout ago; until then the protocol lets them go on.
func (s *session) checkConnections(now time.Time, timeout time.Duration) (idleFor time.Duration, idle bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	idle = true
	for conn, hungUp := range s.hungUpAt {
		switch {
		case conn.connected.Err() == nil:
			idle = false
		case hungUp.IsZero():
			s.hungUpAt[conn] = now
			s.idleSince = now
		case now.Sub(hungUp) >= timeout:
			s.requests.cancelFunc(func(r *request) bool { return r.conn == conn })
		}
	}
	return now.Sub(s.idleSince), idle
}

// A sessionTable holds a handler's sessions, within a limit on their bytes.
type sessionTable struct {
	limit   int
	timeout time.Duration

	mu           sync.RWMutex
	byID         map[string]*session
	bytes        int
	bytesByOwner map[owner]int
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

// add lets s be found. It ends idle sessions to make room, and reports false if that is not enough.
func (t *sessionTable) add(s *session) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.bytes+s.bytes > t.limit {
		victim := t.nextToEvict()
		if victim == nil {
			return false
		}
		t.endLocked(victim)
	}
	id := s.sdk.ID()
	t.byID[id] = s
	t.bytes += s.bytes
	t.bytesByOwner[s.owner] += s.bytes
	s.idleSince = time.Now()
	// The timer has only the id, since even a stopped one may keep its function for long.
	s.timer = time.AfterFunc(t.timeout/checksPerTimeout, func() { t.endIfIdle(id) })
	go func() {
		_ = s.sdk.Wait() // it does not matter why it ended
		t.end(s)
	}()
	return true
}

// nextToEvict returns the session that has been idle longest, among those of the
// owner who holds most. So a client that opens sessions without end loses its own.
func (t *sessionTable) nextToEvict() (found *session) {
	var mostHeld int
	var longest time.Duration
	now := time.Now()
	for _, s := range t.byID {
		idleFor, idle := s.checkConnections(now, t.timeout)
		held := t.bytesByOwner[s.owner]
		if idle && (held > mostHeld || held == mostHeld && idleFor > longest) {
			found, mostHeld, longest = s, held, idleFor
		}
	}
	return found
}

// endIfIdle ends a session that has been idle for the timeout, or else sets the time of the next check.
func (t *sessionTable) endIfIdle(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byID[id]
	if s == nil {
		return
	}
	idleFor, idle := s.checkConnections(time.Now(), t.timeout)
	switch {
	case !idle:
		s.timer.Reset(t.timeout / checksPerTimeout)
	case idleFor < t.timeout:
		s.timer.Reset(min(t.timeout/checksPerTimeout, t.timeout-idleFor))
	default:
		t.endLocked(s)
	}
}

// end closes s, and cancels its calls.
func (t *sessionTable) end(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endLocked(s)
}

func (t *sessionTable) endLocked(s *session) {
	if t.byID[s.sdk.ID()] != s {
		return // it has ended already
	}
	delete(t.byID, s.sdk.ID())
	t.bytes -= s.bytes
	t.bytesByOwner[s.owner] -= s.bytes
	if t.bytesByOwner[s.owner] == 0 {
		delete(t.bytesByOwner, s.owner)
	}
	s.timer.Stop()
	s.requests.close()
	go s.sdk.Close() // it waits for the calls
}
