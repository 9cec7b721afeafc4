package main

import (
	"slices"
	"time"
)

// A side is one way of doing a job once.
type side func() error

// A timer compares two sides.
type timer struct {
	rounds int
	sample time.Duration // about how long one side runs in a round
}

// medians returns each side's median time for the job. The sides take turns, so that a busy spell slows both.
func (t timer) medians(first, second side) (time.Duration, time.Duration, error) {
	var samples [2][]time.Duration
	sides := [2]side{first, second}
	repeats := [2]int{1, 1}
	const warmUps = 3 // they also find how many repeats fill a sample
	for round := range warmUps + t.rounds {
		for turn := range sides {
			i := (round + turn) % 2
			each, err := timeEach(sides[i], repeats[i])
			if err != nil {
				return 0, 0, err
			}
			if round < warmUps {
				repeats[i] = max(1, int(t.sample/each))
			} else {
				samples[i] = append(samples[i], each)
			}
		}
	}
	return median(samples[0]), median(samples[1]), nil
}

func timeEach(run side, repeats int) (time.Duration, error) {
	start := time.Now()
	for range repeats {
		if err := run(); err != nil {
			return 0, err
		}
	}
	return max(1, time.Since(start)/time.Duration(repeats)), nil
}

func median(samples []time.Duration) time.Duration {
	slices.Sort(samples)
	return samples[len(samples)/2]
}
