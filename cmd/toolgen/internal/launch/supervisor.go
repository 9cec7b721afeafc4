package launch

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
)

// A supervisor keeps the latest good build running. It runs one at a time, since
// tools may hold a lock or a port.
type supervisor struct {
	job    job.Job
	socket *os.File // the listener that each process inherits, if any
	// attach is told of a process that is ready, and detach must stop it.
	attach, detach func(*process)
}

// run returns an error if the first build fails, or if no build will start.
func (s *supervisor) run(ctx context.Context, c *Config) error {
	b, err := newBuilder(c, "")
	if err != nil {
		return err
	}
	defer b.close()
	s.job.KeptFields = filepath.Join(b.dir, "fields.json")
	err = s.supervise(ctx, b)
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *supervisor) supervise(ctx context.Context, b *builder) error {
	w := newWatcher(ctx, b.Config)
	good, err := b.build(ctx)
	if err != nil {
		return err
	}
	var rebuilding sync.WaitGroup
	defer rebuilding.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	builds := make(chan binary)
	first := good
	rebuilding.Go(func() { rebuild(ctx, b, w, first, builds) })

	p, err := s.start(ctx, good)
	for err == nil {
		select {
		case <-ctx.Done():
			s.stop(p)
			return nil
		case <-p.exited:
			s.stop(p)
			logf("the tools' program ended (%v); starting it again", p.cmd.ProcessState)
			pause(ctx, time.Second)
			p, err = s.start(ctx, good)
		case next := <-builds:
			s.stop(p)
			p, err = s.start(ctx, next)
			if err == nil {
				logf("reloaded")
				good.remove()
				good = next
			} else if ctx.Err() == nil {
				logf("%v; the last good build serves", err)
				next.remove()
				p, err = s.start(ctx, good)
			}
		}
	}
	return err
}

// rebuild sends a build for each change to the source that makes a difference.
func rebuild(ctx context.Context, b *builder, w *watcher, latest binary, builds chan<- binary) {
	failed := false
	for w.wait(ctx) {
		next, err := b.build(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			logf("the last good build serves, since the new one failed: %v", err)
		case next.digest == latest.digest:
			next.remove()
			if failed {
				logf("the source builds again")
			}
		default:
			select {
			case builds <- next:
				latest = next
			case <-ctx.Done():
			}
		}
		failed = err != nil
	}
}

func (s *supervisor) start(ctx context.Context, b binary) (*process, error) {
	p, err := start(ctx, b.path, s.job, s.socket)
	if err == nil {
		s.attach(p)
	}
	return p, err
}

func (s *supervisor) stop(p *process) {
	s.detach(p)
	_ = p.conn.Close() // all has been read
}

// pause reports whether d passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
