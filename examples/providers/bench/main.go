// Bench times a provider's whole turn against its SDK's own parse of the same
// response plus the same calls, and the joining of a stream at two lengths.
//
//	go run ./bench [-run REGEXP] [-rounds N]
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

const (
	speedTarget  = 2.0  // the SDK's time over ours, at least
	growthTarget = 12.0 // the time for ten times the chunks, at most
	shortStream  = 1000 // chunks
)

func main() {
	log.SetFlags(0)
	pattern := flag.String("run", "", "time only the rows whose `PROVIDER/WORKLOAD` or PROVIDER/stream matches")
	rounds := flag.Int("rounds", 21, "how many samples of each side to take")
	sample := flag.Duration("sample", 20*time.Millisecond, "how long a sample runs")
	flag.Parse()
	selected, err := regexp.Compile(*pattern)
	if err != nil {
		log.Fatal(err)
	}
	if err := report(context.Background(), os.Stdout, selected, timer{max(1, *rounds), *sample}); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context, out io.Writer, selected *regexp.Regexp, t timer) error {
	if err := reportTurns(ctx, out, selected, t); err != nil {
		return err
	}
	return reportStreams(out, selected, t)
}

func reportTurns(ctx context.Context, table io.Writer, selected *regexp.Regexp, t timer) error {
	fmt.Fprintln(table, "A whole turn, against the SDK's parse plus the same calls. Only Turn also builds the next request's messages.")
	writeHeader(table, "turn", "Turn", "SDK and calls", "faster by")
	var ratios []float64
	for _, p := range provider.All() {
		for _, w := range workloads() {
			name := p.Name() + "/" + w.name
			if !selected.MatchString(name) {
				continue
			}
			turn, peer, err := turnSides(ctx, p, w)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			ours, theirs, err := t.medians(turn, peer)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			ratio := float64(theirs) / float64(ours)
			ratios = append(ratios, ratio)
			writeRow(table, name, ours, theirs, speedTarget, ratio >= speedTarget)
		}
	}
	if len(ratios) > 0 {
		slices.Sort(ratios)
		fmt.Fprintf(table, "\nThe worst row is %.2fx, and the median %.2fx.\n", ratios[0], ratios[len(ratios)/2])
	}
	return nil
}

func reportStreams(table io.Writer, selected *regexp.Regexp, t timer) error {
	fmt.Fprintln(table, "\nJoining a stream.")
	writeHeader(table, "stream", fmt.Sprint(shortStream, " chunks"), fmt.Sprint(10*shortStream, " chunks"), "grows by")
	for _, p := range provider.All() {
		name := p.Name() + "/stream"
		if !selected.MatchString(name) {
			continue
		}
		joinShort, err := joining(p, shortStream)
		if err != nil {
			return err
		}
		joinLong, err := joining(p, 10*shortStream)
		if err != nil {
			return err
		}
		short, long, err := t.medians(joinShort, joinLong)
		if err != nil {
			return err
		}
		growth := float64(long) / float64(short)
		writeRow(table, name, short, long, growthTarget, growth <= growthTarget)
	}
	return nil
}

// turnSides returns the two ways of answering a response, once it has seen that they give the same results.
func turnSides(ctx context.Context, p *provider.Provider, w workload) (ours, theirs side, err error) {
	reg := runtime.NewRegistry()
	if err := reg.Register(Tools()...); err != nil {
		return nil, nil, err
	}
	body, parse := w.response(p), peers[p]
	var ourOutcomes, theirOutcomes []runtime.Outcome
	ours = func() error {
		turn, err := p.Turn(ctx, reg, body)
		ourOutcomes = turn.Outcomes
		return err
	}
	theirs = func() error {
		calls, err := parse(ctx, body)
		theirOutcomes = reg.CallAll(ctx, calls)
		return err
	}
	if err := errors.Join(ours(), theirs()); err != nil {
		return nil, nil, err
	}
	agree := func(a, b runtime.Outcome) bool { return a.Err == nil && b.Err == nil && bytes.Equal(a.JSON, b.JSON) }
	if len(ourOutcomes) != w.calls || !slices.EqualFunc(ourOutcomes, theirOutcomes, agree) {
		return nil, nil, fmt.Errorf("the sides disagree: %v and %v", ourOutcomes, theirOutcomes)
	}
	return ours, theirs, nil
}
