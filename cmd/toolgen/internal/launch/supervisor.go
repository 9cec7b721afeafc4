package launch

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
	"github.com/toolgen/toolgen/internal/reload"
)

// A supervisor keeps the latest good build running. It runs one at a time, since
// tools may hold a lock or a port.
type supervisor struct {
	job    job.Job
	socket *os.File // the listener that each process inherits, if any
	// attach is told of a process that is ready, and detach must stop it.
	attach, detach func(*process)

	good    binary
	running *process
	state   reload.State
}

// A rebuild is news of a change to the source: first that it is being built, and then the build or its error.
type rebuild struct {
	begun bool
	built binary
	err   error
}

// run returns an error if the first build fails, or if no build will start.
func (s *supervisor) run(ctx context.Context, c *Config) error {
	b, err := newBuilder(c, "")
	if err != nil {
		return err
	}
	defer b.close()
	s.job.KeptFields = filepath.Join(b.dir, "fields.json")
	if s.job.HTTP != nil {
		s.job.Reload = &reload.Session{StateFile: filepath.Join(b.dir, "state.json"), Secret: rand.Text()}
	}
	err = s.supervise(ctx, b)
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *supervisor) supervise(ctx context.Context, b *builder) (err error) {
	w := newWatcher(ctx, b.Config)
	s.good, err = b.build(ctx)
	if err != nil {
		return err
	}
	var rebuilding sync.WaitGroup
	defer rebuilding.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rebuilds := make(chan rebuild)
	rebuilding.Go(func() { buildEachChange(ctx, b, w, rebuilds) })

	s.setState(reload.State{Build: 1})
	err = s.start(ctx, s.good)
	for err == nil {
		select {
		case <-ctx.Done():
			s.stop()
			return nil
		case <-s.running.exited:
			s.stop()
			logf("the tools' program ended (%v); starting it again", s.running.cmd.ProcessState)
			pause(ctx, time.Second)
			err = s.start(ctx, s.good)
		case news := <-rebuilds:
			err = s.follow(ctx, news)
		}
	}
	return err
}

func buildEachChange(ctx context.Context, b *builder, w *watcher, rebuilds chan<- rebuild) {
	send := func(news rebuild) {
		select {
		case rebuilds <- news:
		case <-ctx.Done():
		}
	}
	for w.wait(ctx, func() { send(rebuild{begun: true}) }) {
		built, err := b.build(ctx)
		if ctx.Err() != nil {
			return
		}
		send(rebuild{built: built, err: err})
	}
}

// follow acts on news of a rebuild. It returns an error if no build is left running.
func (s *supervisor) follow(ctx context.Context, news rebuild) error {
	switch {
	case news.begun:
		s.setState(reload.State{Build: s.state.Build, Building: true, Failure: s.state.Failure})
	case news.err != nil:
		s.setState(reload.State{Build: s.state.Build, Failure: reasonOf(news.err)})
		logf("the last good build serves, since the new one failed: %v", news.err)
	case news.built.digest == s.good.digest:
		news.built.remove()
		hadFailed := s.state.Failure != ""
		s.setState(reload.State{Build: s.state.Build})
		if hadFailed {
			logf("the source builds again")
		}
	default:
		return s.switchTo(ctx, news.built)
	}
	return nil
}

// switchTo runs next in place of the good build, or that one again if next does not start.
// The state changes while no program runs, so that none reports another's.
func (s *supervisor) switchTo(ctx context.Context, next binary) error {
	s.stop()
	goodBuild := s.state.Build
	s.setState(reload.State{Build: goodBuild + 1})
	err := s.start(ctx, next)
	if err == nil {
		logf("reloaded")
		s.good.remove()
		s.good = next
		return nil
	}
	if ctx.Err() != nil {
		return err
	}
	s.setState(reload.State{Build: goodBuild, Failure: reasonOf(err)})
	logf("%v; the last good build serves", err)
	next.remove()
	return s.start(ctx, s.good)
}

func (s *supervisor) setState(state reload.State) {
	s.state = state
	if s.job.Reload == nil {
		return
	}
	if err := writeState(s.job.Reload, state); err != nil {
		logf("the playground cannot be told of the build: %v", err)
	}
}

func (s *supervisor) start(ctx context.Context, b binary) error {
	p, err := start(ctx, b.path, s.job, s.socket)
	if err != nil {
		return err
	}
	s.running = p
	s.attach(p)
	return nil
}

func (s *supervisor) stop() {
	s.detach(s.running)
	_ = s.running.conn.Close() // all has been read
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
