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
	// own is the key that the call would have if it shared with no other Run.
	own resultKey
}

// answer runs the call once for all who ask meanwhile.
func (m *miss) answer(ctx context.Context) (Result, error) {
	key := flightKey{resultKey: m.key, output: m.view.outputText}
	outcome, others := m.fly(ctx, key)
	if others != nil && outcome.Err == nil && m.owner.store != nil {
		// That flight began before this call, and so perhaps before a Forget in another process.
		outcome, others = m.fly(ctx, key)
	}
	if others != nil && others.starter != m.own && mayBeAboutCaller(outcome.Err) {
		key.resultKey, key.retry = m.own, true
		outcome, others = m.fly(ctx, key)
	}
	if others != nil && outcome.Err != nil {
		outcome.Err = redactError(ctx, outcome.Err)
	}
	return outcome.Result, outcome.Err
}

// mayBeAboutCaller reports whether another caller might not have got err. Only
// results are the same for everyone, by the author's word.
func mayBeAboutCaller(err error) bool {
	kind := FailureOf(err)
	return kind == FailedTool || kind == FailedInvalidResult
}

// fly starts or joins the flight, and returns it if another caller started it.
func (m *miss) fly(ctx context.Context, key flightKey) (_ Outcome, others *flight) {
	flights := &m.owner.cache().flights
	f, joined := flights.join(ctx, key, m.own, m.fetch)
	var reports <-chan Progress
	if joined {
		others = f
	} else {
		reports = f.reports
	}
	for {
		select {
		case p := <-reports:
			m.report(ctx, p)
		case <-f.done:
			m.reportRest(ctx, reports)
			return f.outcome(joined), others
		case <-ctx.Done():
			flights.leave(key, f)
			return Outcome{Err: ctx.Err()}, nil
		}
	}
}

func (m *miss) reportRest(ctx context.Context, reports <-chan Progress) {
	for {
		select {
		case p := <-reports:
			m.report(ctx, p)
		default:
			return
		}
	}
}

// report passes the function's progress on. A listener that panics fails no call.
func (m *miss) report(ctx context.Context, p Progress) {
	defer func() {
		if v := recover(); v != nil {
			_ = m.owner.panicked(ctx, m.Name, v)
		}
	}()
	ReportProgress(ctx, p)
}

func (m *miss) fetch(ctx context.Context) (Result, error) {
	if m.owner.store != nil {
		return m.fetchFromStore(ctx)
	}
	results, key := m.owner.cache().results, m.key.packedCopy()
	if hit, ok := results.GetIfPresent(key); ok {
		return hit.result(), nil // another flight ended since the miss
	}
	res, err := m.compute(ctx)
	if err == nil {
		results.Set(key, newStored(res, m.TTL))
	}
	return res, err
}

// fetchFromStore keeps nothing here, or a Forget in another process would not reach it.
func (m *miss) fetchFromStore(ctx context.Context) (res Result, err error) {
	defer func() {
		if v := recover(); v != nil {
			res, err = Result{}, m.owner.panicked(ctx, m.Name, v)
		}
	}()
	packed, cached, err := m.owner.store.Do(ctx, m.storeKey, m.TTL, func(ctx context.Context) ([]byte, error) {
		res, err := m.compute(ctx)
		return res.packed(), err
	})
	if err != nil {
		return Result{}, err
	}
	res, err = unpackResult(packed)
	res.Cached = cached
	return res, err
}

func (m *miss) compute(ctx context.Context) (Result, error) {
	res, err := m.runInTime(ctx, m.view, m.args)
	if err == nil && m.view.checksResult {
		err = m.view.checkResult(ctx, res.JSON)
	}
	// A function that cannot see the Run has not echoed it. What only looks like
	// this caller's credential must not be taken from others who share the result.
	if err == nil && (m.key.run != 0 || m.seesCaller()) {
		res, err = m.view.redactResult(ctx, res)
	}
	// A function that was told to stop may have returned half an answer.
	return res, cmp.Or(err, ctx.Err())
}
