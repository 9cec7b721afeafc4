package runtime

import (
	"cmp"
	"context"
)

// A miss is a call of an idempotent tool whose result this process does not hold.
type miss struct {
	*entry
	view     *settled
	args     []byte
	key      resultKey
	storeKey Key
}

// answer runs the call once for all who ask meanwhile.
func (m *miss) answer(ctx context.Context) (Result, error) {
	flights, key := &m.owner.cache().flights, flightKey{resultKey: m.key, output: m.view.outputText}
	outcome, others := flights.do(ctx, key, m.fetch)
	if others != nil && outcome.Err == nil && m.owner.store != nil {
		// That flight began before this call, and so perhaps before a Forget in another process.
		outcome, others = flights.do(ctx, key, m.fetch)
	}
	if others != nil && m.binding.SeesCaller && FailureOf(outcome.Err) == FailedTool {
		// Only results are the same for everyone. An error may be about the other caller.
		if key.only = RunFrom(ctx).identity(); key.only != others.starter {
			key.retry = true
			outcome, _ = flights.do(ctx, key, m.fetch)
		}
	}
	return outcome.Result, outcome.Err
}

func (m *miss) fetch(ctx context.Context) (res Result, err error) {
	if m.owner.store == nil {
		return m.fetchLocally(ctx)
	}
	defer func() {
		if v := recover(); v != nil {
			res, err = Result{}, m.owner.panicked(ctx, m.Name, v)
		}
	}()
	// Nothing is kept here, or a Forget in another process would not reach it.
	res.JSON, res.Cached, err = m.owner.store.Do(ctx, m.storeKey, m.TTL, m.compute)
	return res, err
}

func (m *miss) fetchLocally(ctx context.Context) (Result, error) {
	results, key := m.owner.cache().results, m.key.pack([]byte(m.key.args))
	if hit, ok := results.GetIfPresent(key); ok {
		return Result{JSON: hit.json, Cached: true}, nil // another flight ended since the miss
	}
	result, err := m.compute(ctx)
	if err == nil {
		results.Set(key, stored{result, m.TTL})
	}
	return Result{JSON: result}, err
}

func (m *miss) compute(ctx context.Context) ([]byte, error) {
	result, err := m.runInTime(ctx, m.view, m.args)
	if err == nil && m.view.checksResult {
		err = m.view.checkResult(ctx, result)
	}
	// A function that was told to stop may have returned half an answer.
	return result, cmp.Or(err, ctx.Err())
}
