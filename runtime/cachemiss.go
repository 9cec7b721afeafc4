package runtime

import (
	"bytes"
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/internal/queue"
)

// A cacheMiss is a call of an idempotent tool whose result this process does not
// hold. It refers to none of the caller's buffers, since its flight may outlive the caller.
type cacheMiss struct {
	call
	scope *Run
	key   cacheKey
	// callerKey tells this caller from others who share key. It is the key that the call would have within its own Run.
	callerKey string
}

func newCacheMiss(c *call, scope *Run, key cacheKey) *cacheMiss {
	m := &cacheMiss{call: *c, scope: scope, key: key}
	m.key.text = strings.Clone(key.text)
	m.args, m.normalized, m.normalizer = bytes.Clone(c.args), nil, nil
	m.callerKey = m.key.text
	if scope != c.caller.run && c.entry.seesRun() {
		own, ok := c.cacheKey(c.caller.run)
		m.callerKey = strings.Clone(own.text)
		if !ok {
			m.callerKey = "unique " + strconv.FormatUint(epochs.Add(1), 10)
		}
	}
	return m
}

// resolve gets the result, and runs the function once for all who ask meanwhile.
func (m *cacheMiss) resolve(ctx context.Context) Outcome {
	key := flightKey{result: m.key.text, outputSchema: m.tool.outputText}
	outcome, joined := m.await(ctx, key)
	if joined != nil && outcome.Err == nil && m.entry.registry.store != nil {
		// That flight began before this call, and so perhaps before a Forget in another process.
		outcome, joined = m.await(ctx, key)
	}
	if joined != nil && joined.starter != m.callerKey && mayBeAboutCaller(outcome.Err) {
		key.result, key.retry = m.callerKey, true
		outcome, joined = m.await(ctx, key)
	}
	if joined != nil && outcome.Err != nil {
		outcome.Err = redactError(ctx, outcome.Err)
	}
	return outcome
}

// mayBeAboutCaller reports whether another caller might not have got err. The
// author of a shared tool promises that only its results are the same for everyone.
func mayBeAboutCaller(err error) bool {
	kind := FailureOf(err)
	return kind == FailedTool || kind == FailedInvalidResult
}

// await starts or joins the flight for key, and waits for it. joined is the flight, if another caller started it.
func (m *cacheMiss) await(ctx context.Context, key flightKey) (outcome Outcome, joined *flight) {
	flights := &m.entry.registry.cache().flights
	f, started := flights.join(ctx, key, m.callerKey, m.fetch)
	reports := f.reports
	if !started {
		joined, reports = f, nil
	}
	for {
		select {
		case p := <-reports:
			m.report(ctx, p)
		case <-f.done:
			for p := range queue.Drain(reports) {
				m.report(ctx, p)
			}
			return f.outcomeFor(started), joined
		case <-ctx.Done():
			flights.leave(key, f)
			return Outcome{Err: ctx.Err()}, nil
		}
	}
}

// report passes the function's progress on. A listener that panics fails no call.
func (m *cacheMiss) report(ctx context.Context, p Progress) {
	var ignored error
	defer m.entry.registry.catchPanic(ctx, m.entry.Name, &ignored)
	ReportProgress(ctx, p)
}

// fetch is a flight's work.
func (m *cacheMiss) fetch(ctx context.Context) (Result, error) {
	if m.entry.registry.store != nil {
		return m.fetchFromStore(ctx)
	}
	results := m.entry.registry.cache().results
	if hit, ok := results.GetIfPresent(m.key.text); ok {
		return hit.result(), nil // another flight ended since the miss
	}
	res, err := m.compute(ctx)
	if err == nil {
		// The JSON is copied because it may be part of a larger buffer.
		results.Set(m.key.text, &cacheEntry{bytes.Clone(res.JSON), res.files, res.extras, m.entry.TTL})
	}
	return res, err
}

// fetchFromStore keeps nothing in this process, or a Forget in another would not reach it.
func (m *cacheMiss) fetchFromStore(ctx context.Context) (res Result, err error) {
	e := m.entry
	defer e.registry.catchPanic(ctx, e.Name, &err)
	packed, cached, err := e.registry.store.Do(ctx, e.storeKey(m.key, m.scope), e.TTL, func(ctx context.Context) ([]byte, error) {
		res, err := m.compute(ctx)
		return res.pack(), err
	})
	if err != nil {
		return Result{}, err
	}
	res, err = unpackResult(packed)
	res.Cached = cached
	return res, err
}

// compute runs the function, and returns a result that is fit to be kept.
func (m *cacheMiss) compute(ctx context.Context) (res Result, err error) {
	defer func() {
		if v := recover(); v != nil {
			err = m.panicked(ctx, v)
		}
	}()
	err = m.runSupervised(ctx, &res)
	if err == nil && m.tool.checksResult {
		err = m.tool.checkResult(ctx, res.JSON)
	}
	// A function that cannot see the Run has not echoed it. What only looks like
	// this caller's credential must not be taken from others who share the result.
	if err == nil && (m.scope != nil || m.entry.seesCaller()) {
		err = m.tool.redactResult(ctx, &res)
	}
	// A function that was told to stop may have returned half an answer.
	return res, cmp.Or(err, ctx.Err())
}
