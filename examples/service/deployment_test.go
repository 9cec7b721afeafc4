package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
)

// asReplica makes the test binary run the service, so that a test can kill it.
const asReplica = "SERVICE_TEST_REPLICA"

func TestMain(m *testing.M) {
	if os.Getenv(asReplica) != "" {
		main()
		return
	}
	m.Run()
}

// A deployment is what replicas share: a model, a Redis and a directory, all the test's own.
type deployment struct {
	t     *testing.T
	model *fakeModel
	redis *redis.Client
	data  string
}

func deploy(t *testing.T, beforeFinish func(tool string) bool) *deployment {
	_, noRedis := exec.LookPath("redis-server")
	_, noNode := exec.LookPath("node")
	_, noSDK := os.Stat("warehouse/node_modules")
	if err := errors.Join(noRedis, noNode, noSDK); err != nil {
		if os.Getenv("TOOLGEN_TEST_TYPESCRIPT") != "" {
			t.Fatal(err)
		}
		t.Skip("this needs redis-server, node and `npm ci --prefix warehouse`: ", err)
	}
	return &deployment{t: t, model: startModel(t, beforeFinish), redis: startRedis(t), data: t.TempDir()}
}

func startRedis(t *testing.T) *redis.Client {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	addr := free.Addr().String()
	must(t, free.Close())
	host, port, _ := net.SplitHostPort(addr)
	start(t, exec.Command("redis-server", "--bind", host, "--port", port, "--save", "", "--dir", t.TempDir()))

	client := redis.NewClient(&redis.Options{Addr: addr})
	t.Cleanup(func() { client.Close() })
	for deadline := time.Now().Add(time.Minute); client.Ping(t.Context()).Err() != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("redis-server does not answer")
		}
	}
	return client
}

// start starts a process, and returns what kills it.
func start(t *testing.T, cmd *exec.Cmd) (kill func()) {
	must(t, cmd.Start())
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	return kill
}

// refunds returns the ledger's lines.
func (d *deployment) refunds() []string {
	data, err := os.ReadFile(filepath.Join(d.data, "refunds.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	must(d.t, err)
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

// A replica is one process of the service.
type replica struct {
	t    *testing.T
	url  string
	kill func()
	// onText, if set, is called as each piece of text arrives.
	onText func()
}

func (d *deployment) startReplica() *replica {
	cmd := exec.Command(os.Args[0], "-addr", "127.0.0.1:0", "-redis", d.redis.Options().Addr, "-data", d.data)
	cmd.Env = append(os.Environ(), asReplica+"=1", "OPENAI_BASE_URL="+d.model.URL, "OPENAI_API_KEY=none")
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	must(d.t, err)
	kill := start(d.t, cmd)
	url, err := bufio.NewReader(stdout).ReadString('\n')
	must(d.t, err)
	return &replica{t: d.t, url: strings.TrimSpace(url), kill: kill}
}

// A reply is a response's events, joined.
type reply struct {
	status       int
	text, errors string
	waiting      []runtime.Pending
}

// post may be called from any goroutine.
func (r *replica) post(token, path, body string) (joined reply) {
	request, _ := http.NewRequestWithContext(r.t.Context(), http.MethodPost, r.url+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Error(err)
		return joined
	}
	defer response.Body.Close()
	joined.status = response.StatusCode
	for events := json.NewDecoder(response.Body); joined.status == http.StatusOK; {
		var e event
		if err := events.Decode(&e); err != nil {
			if !errors.Is(err, io.EOF) {
				r.t.Error(err)
			}
			break
		}
		if e.Text != "" && r.onText != nil {
			r.onText()
		}
		joined.text += e.Text
		joined.errors += e.Error
		joined.waiting = append(joined.waiting, e.Waiting...)
	}
	return joined
}

func (r *replica) say(token, chat, text string) reply {
	return r.post(token, "/chats/"+chat+"/messages", `{"text":"`+text+`"}`)
}

func (r *replica) approve(token, chat, id string) reply {
	return r.post(token, "/chats/"+chat+"/approvals/"+id, `{"approve":true}`)
}

// askLargeRefund returns the ID of the call that waits.
func (r *replica) askLargeRefund(chat string) string {
	r.t.Helper()
	got := r.say("books-clerk", chat, "A-1 9000")
	if len(got.waiting) != 1 || got.errors != "" {
		r.t.Fatalf("want one waiting call, got %+v", got)
	}
	if call := got.waiting[0]; call.CallID != "call_refund" || call.Arguments != `{"order":"A-1","cents":9000}` {
		r.t.Fatalf("the waiting call is %+v", call)
	}
	return got.waiting[0].ID
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
