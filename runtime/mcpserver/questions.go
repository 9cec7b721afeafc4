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

// answersPerGeneration bounds the answers that are remembered, at twice this number.
const answersPerGeneration = 1 << 15

// questions signs the state that a client brings back with its answer, so that an
// open question takes no memory, and sees that each is answered once.
type questions struct {
	key []byte

	mu sync.Mutex
	// These hold the expiry of each answered question, in Unix nanoseconds, by its signature.
	recent, older map[[sha256.Size]byte]int64
	// forgotten is the latest expiry that was dropped. A question that is no newer is asked again.
	forgotten int64
}

// open returns the state of a new question about subject.
func (q *questions) open(subject string) (state string) {
	stamp := fmt.Sprintf("%d.%s", time.Now().Add(questionLife).UnixNano(), rand.Text())
	return fmt.Sprintf("%s:%x", stamp, q.sign(stamp, subject))
}

func (q *questions) sign(stamp, subject string) [sha256.Size]byte {
	mac := hmac.New(sha256.New, q.key)
	fmt.Fprintf(mac, "%q %s", stamp, subject)
	return [sha256.Size]byte(mac.Sum(nil))
}

// redeem reports whether state is that of an open question about subject, and closes it.
func (q *questions) redeem(state, subject string) bool {
	stamp, sent, _ := strings.Cut(state, ":")
	signature := q.sign(stamp, subject)
	if !hmac.Equal([]byte(sent), fmt.Appendf(nil, "%x", signature)) {
		return false
	}
	nanoseconds, _, _ := strings.Cut(stamp, ".")
	expiry, err := strconv.ParseInt(nanoseconds, 10, 64)
	if err != nil || expiry <= time.Now().UnixNano() {
		return false
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	if expiry <= q.forgotten || q.recent[signature] != 0 || q.older[signature] != 0 {
		return false
	}
	if q.recent == nil || len(q.recent) == answersPerGeneration {
		for _, dropped := range q.older {
			q.forgotten = max(q.forgotten, dropped)
		}
		q.older = q.recent
		q.recent = map[[sha256.Size]byte]int64{}
	}
	q.recent[signature] = expiry
	return true
}
