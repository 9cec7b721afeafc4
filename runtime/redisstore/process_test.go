//go:build unix

package redisstore_test

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolgen/toolgen/runtime/redisstore"
)

const childVariable = "TOOLGEN_TEST_REDIS_CHILD"

// child starts this test again in another process, and returns once that is
// running the tool. The tool returns "child" when release is closed.
func child(t *testing.T, addr, app string, lease time.Duration) (process *exec.Cmd, release io.Closer) {
	process = exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	process.Env = append(os.Environ(), fmt.Sprintf("%s=%s %s %v", childVariable, addr, app, lease))
	in, err := process.StdinPipe()
	must(t, err)
	out, err := process.StdoutPipe()
	must(t, err)
	must(t, process.Start())
	if line, err := bufio.NewReader(out).ReadString('\n'); line != "running\n" {
		t.Fatalf("the other process said %q, %v", line, err)
	}
	return process, in
}

func actedAsChild(t *testing.T) bool {
	given := strings.Fields(os.Getenv(childVariable))
	if len(given) == 0 {
		return false
	}
	lease, err := time.ParseDuration(given[2])
	must(t, err)
	r := newReplica(t, given[0], given[1], nil, patient, redisstore.WithLease(lease))
	r.fn = func(context.Context, json.RawMessage) (any, error) {
		fmt.Println("running")
		_, err := io.Copy(io.Discard, os.Stdin)
		return "child", err
	}
	r.want(t.Context(), `"child"`, false)
	return true
}

func TestTwoProcessesOneExecution(t *testing.T) {
	if actedAsChild(t) {
		return
	}
	addr, app := anyServer(t), rand.Text()
	process, release := child(t, addr, app, time.Minute)
	r := newReplica(t, addr, app, nil, patient)
	var calls sync.WaitGroup
	for range 20 {
		calls.Go(func() { r.want(t.Context(), `"child"`, true) })
	}
	time.Sleep(100 * time.Millisecond)
	must(t, release.Close())
	calls.Wait()
	must(t, process.Wait())
	if n := r.runs.Load(); n != 0 {
		t.Errorf("this process ran the tool %d times", n)
	}
}

func TestACrashedHolderLosesItsLease(t *testing.T) {
	if actedAsChild(t) {
		return
	}
	addr, app := anyServer(t), rand.Text()
	process, _ := child(t, addr, app, 300*time.Millisecond)
	must(t, process.Process.Kill())
	_ = process.Wait()
	r := newReplica(t, addr, app, nil, patient)
	r.want(t.Context(), "1", false)
	r.want(t.Context(), "1", true)
}
