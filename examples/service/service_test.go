package main

import (
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

const (
	largeRefund = "books A-1 9000"
	refunded    = "lost in transit; Refunded 9000 cents."
)

func (d *deployment) wantRefunds(want ...string) {
	d.t.Helper()
	if got := d.refunds(); !slices.Equal(got, want) {
		d.t.Fatalf("the ledger has %q, want %q", got, want)
	}
}

func wantIn(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("want %q in %q", want, got)
	}
}

func TestEachTenantIsToldWhatIsEnforced(t *testing.T) {
	d := deploy(t, nil)
	r := d.startReplica()

	wantIn(t, r.say("books-clerk", "small", "A-2 900").text, "delivered; Refunded 900 cents.")
	wantIn(t, d.model.lastTools(), `"maximum":50000`)
	wantIn(t, r.say("books-clerk", "over-total", "A-2 901").text, "/cents: must not be more than the order's total")
	wantIn(t, r.say("books-clerk", "no-parcel", "Z-9 1").text, "order Z-9 has no parcel")

	wantIn(t, r.say("flowers-manager", "small", "A-1 25000").text, "/cents: must be at most 20000")
	wantIn(t, d.model.lastTools(), `"maximum":20000`)

	wantIn(t, r.say("trial-clerk", "small", "A-1 100").text, "unknown tool")
	if strings.Contains(d.model.lastTools(), "refund") {
		t.Errorf("a tenant with no refunds was shown %s", d.model.lastTools())
	}
	d.wantRefunds("books A-2 900")
}

func TestWordsArriveBeforeTheTurnEnds(t *testing.T) {
	arrived := make(chan struct{})
	d := deploy(t, func(string) bool {
		select {
		case <-arrived:
		case <-time.After(time.Minute):
			t.Error("the client got no text while the model was still writing")
		}
		return true
	})
	r := d.startReplica()
	r.onText = sync.OnceFunc(func() { close(arrived) })
	wantIn(t, r.say("books-clerk", "1", "A-2 900").text, "Let me look. delivered")
}

func TestAStreamThatBreaksOffRunsNoCall(t *testing.T) {
	d := deploy(t, func(tool string) bool { return tool != "refund" })
	if got := d.startReplica().say("books-clerk", "1", "A-2 900"); got.errors == "" {
		t.Errorf("want an error, got %+v", got)
	}
	d.wantRefunds()
}

func TestAnApprovalOutlivesTheProcess(t *testing.T) {
	d := deploy(t, nil)
	first := d.startReplica()
	id := first.askLargeRefund("1")
	first.kill()

	second := d.startReplica()
	if got := second.approve("books-clerk", "1", id); got.status != http.StatusForbidden {
		t.Errorf("a clerk's answer got %+v", got)
	}
	wantIn(t, second.approve("flowers-manager", "1", id).errors, errNothingWaits.Error())
	wantIn(t, second.say("books-clerk", "1", "Well?").errors, errChatWaits.Error())
	d.wantRefunds()

	wantIn(t, second.approve("books-manager", "1", id).text, refunded)
	wantIn(t, second.approve("books-manager", "1", id).errors, errNothingWaits.Error())
	d.wantRefunds(largeRefund)
}

func TestADenialReachesTheModel(t *testing.T) {
	d := deploy(t, nil)
	r := d.startReplica()
	got := r.post("books-manager", "/chats/1/approvals/"+r.askLargeRefund("1"), `{"reason":"It was found."}`)
	wantIn(t, got.text, "not approved")
	wantIn(t, got.text, "It was found.")
	d.wantRefunds()
}

func TestTwoReplicasGetTheAnswerTogether(t *testing.T) {
	d := deploy(t, nil)
	replicas := []*replica{d.startReplica(), d.startReplica()}
	var want []string
	for round := range 20 {
		chat := strconv.Itoa(round)
		id := replicas[round%2].askLargeRefund(chat)
		texts := make([]string, 4)
		var answers sync.WaitGroup
		for i := range texts {
			answers.Go(func() { texts[i] = replicas[i%2].approve("books-manager", chat, id).text })
		}
		answers.Wait()

		want = append(want, largeRefund)
		d.wantRefunds(want...)
		if got := strings.Join(texts, ""); got != refunded {
			t.Fatalf("the model must go on once, with the result; it said %q", got)
		}
	}
}

// TestAnAnswerIsRepeatedAfterACrash puts back the chat as it was while it waited,
// as if the process had died between the refund and saving the chat.
func TestAnAnswerIsRepeatedAfterACrash(t *testing.T) {
	d := deploy(t, nil)
	a, b := d.startReplica(), d.startReplica()
	id := a.askLargeRefund("1")
	path := chatStore{d.data}.path(runtime.WithRun(t.Context(), &runtime.Run{User: "books", ID: "1"}))
	waiting, err := os.ReadFile(path)
	must(t, err)
	wantIn(t, a.approve("books-manager", "1", id).text, refunded)

	must(t, os.WriteFile(path, waiting, 0o600))
	got := b.approve("books-manager", "1", id)
	wantIn(t, got.errors, runtime.ErrAnswered.Error())
	wantIn(t, got.text, refunded)

	must(t, os.WriteFile(path, waiting, 0o600))
	must(t, d.redis.FlushAll(t.Context()).Err())
	got = b.approve("books-manager", "1", id)
	wantIn(t, got.errors, runtime.ErrUnknownPending.Error())
	wantIn(t, got.text, "may or may not have run")
	d.wantRefunds(largeRefund)
}

func TestNothingRunsOnceRedisIsFlushed(t *testing.T) {
	d := deploy(t, nil)
	r := d.startReplica()
	id := r.askLargeRefund("1")
	must(t, d.redis.FlushAll(t.Context()).Err())
	wantIn(t, r.approve("books-manager", "1", id).errors, runtime.ErrUnknownPending.Error())
	d.wantRefunds()

	wantIn(t, r.approve("books-manager", "2", r.askLargeRefund("2")).text, refunded)
	d.wantRefunds(largeRefund)
}
