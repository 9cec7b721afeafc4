package launch

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"time"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
)

// stopTimeout is how long a program that was told to stop may take. It is longer
// than the time that a server gives to the calls in flight.
const stopTimeout = 15 * time.Second

// A process is a built program that has registered its tools.
type process struct {
	cmd    *exec.Cmd
	conn   *net.TCPConn
	exited chan struct{}
}

// start runs binary on j, and waits until it is ready.
func start(ctx context.Context, binary string, j job.Job, socket *os.File) (*process, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	j.Address, j.Secret, j.Inherits = listener.Addr().String(), rand.Text(), socket != nil
	text, err := json.Marshal(j)
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(binary), exited: make(chan struct{})}
	p.cmd.Env = append(os.Environ(), job.Variable+"="+string(text))
	p.cmd.Stdout, p.cmd.Stderr = os.Stderr, os.Stderr
	var printed firstOutput
	if j.Reload != nil {
		p.cmd.Stderr = io.MultiWriter(&printed, os.Stderr)
		p.cmd.WaitDelay = time.Second // a tool's own child may keep the pipe open
	}
	if j.Inherits {
		p.cmd.ExtraFiles = []*os.File{socket}
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended
		close(p.exited)
		_ = listener.Close()
	}()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()

	p.conn, err = accept(listener, j.Secret)
	if err == nil {
		return p, nil
	}
	p.kill()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	err = fmt.Errorf("the tools did not start (%v)", p.cmd.ProcessState)
	return nil, &printedError{err, fmt.Sprintf("%v\n%s", err, printed)}
}

// accept returns the first connection that sends secret.
func accept(listener *net.TCPListener, secret string) (*net.TCPConn, error) {
	for {
		conn, err := listener.AcceptTCP()
		if err != nil {
			return nil, err
		}
		sent := make([]byte, len(secret))
		_ = conn.SetReadDeadline(time.Now().Add(5 * time.Second))
		if _, err := io.ReadFull(conn, sent); err == nil && subtle.ConstantTimeCompare(sent, []byte(secret)) == 1 {
			return conn, conn.SetReadDeadline(time.Time{})
		}
		_ = conn.Close()
	}
}

// stop lets the process finish its calls. What it has sent can still be read from conn.
func (p *process) stop() {
	_ = p.conn.CloseWrite() // fails if it has gone already
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		p.kill()
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails if it has gone already
	<-p.exited
}
