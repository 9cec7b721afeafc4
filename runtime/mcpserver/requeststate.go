package mcpserver

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"
)

// answersPerGeneration bounds the redeemed states that are remembered, at twice this number.
const answersPerGeneration = 1 << 15

// requestStates issues the requestState that goes out with an elicitation and comes back
// with its answer. A state is signed, so it takes no memory while the user decides. Each is redeemed once.
type requestStates struct {
	key []byte

	mu sync.Mutex
	// These hold the expiry of each redeemed state, in Unix nanoseconds, by its signature.
	recent, older map[[sha256.Size]byte]int64
	// forgotten is the latest expiry that was dropped from older. A state that is no newer is refused, and its user is asked again.
	forgotten int64
}

// issue returns a new state, which is good only for subject: a user, a tool and its arguments.
func (s *requestStates) issue(subject string) (state string) {
	stamp := fmt.Sprintf("%d.%s", time.Now().Add(approvalTimeout).UnixNano(), rand.Text())
	return fmt.Sprintf("%s:%x", stamp, s.sign(stamp, subject))
}

func (s *requestStates) sign(stamp, subject string) [sha256.Size]byte {
	mac := hmac.New(sha256.New, s.key)
	fmt.Fprintf(mac, "%q %s", stamp, subject)
	return [sha256.Size]byte(mac.Sum(nil))
}

// redeem reports whether state was issued for subject, and is neither expired nor used. It then counts as used.
func (s *requestStates) redeem(state, subject string) bool {
	stamp, sent, _ := strings.Cut(state, ":")
	signature := s.sign(stamp, subject)
	if !hmac.Equal([]byte(sent), fmt.Appendf(nil, "%x", signature)) {
		return false
	}
	nanoseconds, _, _ := strings.Cut(stamp, ".")
	expiry, err := strconv.ParseInt(nanoseconds, 10, 64)
	if err != nil || expiry <= time.Now().UnixNano() {
		return false
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if expiry <= s.forgotten || s.recent[signature] != 0 || s.older[signature] != 0 {
		return false
	}
	if s.recent == nil || len(s.recent) == answersPerGeneration {
		for _, dropped := range s.older {
			s.forgotten = max(s.forgotten, dropped)
		}
		s.older = s.recent
		s.recent = map[[sha256.Size]byte]int64{}
	}
	s.recent[signature] = expiry
	return true
}
