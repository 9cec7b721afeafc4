package runtime_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

func TestForgottenProvideLeavesTheCall(t *testing.T) {
	r := newRig(t, later).with(confirmed(generated(t, "whose")))
	provided := r.in(runtime.Provide[fmt.Stringer](r.ctx, time.Second))
	p := provided.waits("whose", `{}`)
	for range 2 {
		if _, err := r.Approve(r.ctx, p); !errors.Is(err, runtime.ErrNotProvided) {
			t.Fatalf("an answer with nothing provided gave %v", err)
		}
	}
	if got := provided.approves(p, "").JSON; string(got) != `"1s 1"` {
		t.Errorf("the function gave %s", got)
	}
	if _, err := r.Approve(r.ctx, p); !errors.Is(err, runtime.ErrAnswered) {
		t.Errorf("one more answer gave %v", err)
	}
}
