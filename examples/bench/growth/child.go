package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	goruntime "runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolgen/toolgen/examples/bench/internal/table"
)

// A cost is what one run of a job took.
type cost struct {
	Wall, CPU          time.Duration
	Allocated          int64
	Live, StandardLive int64 // bytes that stay reachable after it
	Peak               int64 // bytes resident in the whole process
}

// spawn runs an input in a child process.
func spawn(name string, size int) (cost, error) {
	self, err := os.Executable()
	if err != nil {
		return cost{}, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, self, "-child", name, "-size", strconv.Itoa(size), "-redis", *redisAddress)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return cost{}, errors.New("it did not end within two minutes")
	}
	if err != nil {
		reason, _, _ := strings.Cut(stderr.String(), "\n")
		return cost{}, fmt.Errorf("%w: %.200s", err, reason)
	}
	var c cost
	return c, json.Unmarshal(out, &c)
}

// hog is the name of a child that only takes memory, a number of mebibytes.
const hog = "hog"

// proveCap shows that a child can take most of the cap, and dies if it takes more.
func proveCap() error {
	const mebibytes = memoryCap >> 20
	if _, err := spawn(hog, mebibytes*3/4); err != nil {
		return fmt.Errorf("a process cannot take three quarters of the cap: %w", err)
	}
	_, err := spawn(hog, mebibytes*9/8)
	if err == nil || !strings.Contains(err.Error(), "memory") {
		return errors.Join(errors.New("the cap does not stop a process that passes it"), err)
	}
	fmt.Printf("Each run is capped at %s. A process that took %d MiB lived, and one that took %d MiB ended with %q.\n\n",
		table.Bytes(memoryCap), mebibytes*3/4, mebibytes*9/8, err)
	return nil
}

func takeMemory(mebibytes int) (*job, error) {
	return &job{once: true, run: func() error {
		var blocks [][]byte
		for range mebibytes {
			blocks = append(blocks, bytes.Repeat([]byte{1}, 1<<20))
		}
		kept = blocks
		return nil
	}}, nil
}

func runAsChild(name string, size int) error {
	if err := capMemory(memoryCap); err != nil {
		return err
	}
	all := append(inputs(), input{name: hog, prepare: takeMemory})
	i := slices.IndexFunc(all, func(in input) bool { return in.name == name })
	if i < 0 {
		return fmt.Errorf("there is no input %q", name)
	}
	j, err := all[i].prepare(size)
	if err != nil {
		return err
	}
	c, err := j.measure()
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(c)
}

// kept is what a job's tool was last given.
var kept any

func (j *job) measure() (cost, error) {
	before := liveBytes()
	c, err := j.sample(1)
	if err != nil {
		return c, err
	}
	c.Live = liveBytes() - before
	// The first run has compiled the schema and filled the pools. Of later samples the quickest counts.
	if !j.once {
		const sampleTime, samples = 100 * time.Millisecond, 3
		for i := range samples + 1 {
			kept = nil
			goruntime.GC()
			next, err := j.sample(int(sampleTime/max(c.Wall, time.Microsecond)) + 1)
			if err != nil {
				return c, err
			}
			if i == 0 || next.CPU < c.CPU {
				c.Wall, c.CPU, c.Allocated = next.Wall, next.CPU, next.Allocated
			}
		}
	}
	_, c.Peak = usage()
	if j.standard != nil {
		kept = nil
		before = liveBytes()
		if kept, err = j.standard(); err != nil {
			return c, err
		}
		c.StandardLive = liveBytes() - before
	}
	goruntime.KeepAlive(j)
	goruntime.KeepAlive(kept)
	return c, nil
}

// sample returns the mean cost of some runs.
func (j *job) sample(runs int) (cost, error) {
	var before, after goruntime.MemStats
	goruntime.ReadMemStats(&before)
	start := time.Now()
	startCPU, _ := usage()
	for range runs {
		if err := j.run(); err != nil {
			return cost{}, err
		}
	}
	endCPU, _ := usage()
	wall, n := time.Since(start), time.Duration(runs)
	goruntime.ReadMemStats(&after)
	return cost{Wall: wall / n, CPU: (endCPU - startCPU) / n, Allocated: int64(after.TotalAlloc-before.TotalAlloc) / int64(runs)}, nil
}

func liveBytes() int64 {
	goruntime.GC()
	goruntime.GC() // pools are emptied by the second
	var stats goruntime.MemStats
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
