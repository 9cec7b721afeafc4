package launch

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func TestALateAnswerDoesNotReachTheNextProgram(t *testing.T) {
	fromRelay, toClient := io.Pipe()
	client, r := bufio.NewReader(fromRelay), newRelay(toClient)
	// ask attaches a program that asks a question, and returns the id that the client is given.
	ask := func(received io.Writer) (id string) {
		r.attach(struct {
			io.Reader
			io.Writer
		}{strings.NewReader(`{"id":1,"method":"elicitation/create"}`), received})
		line, err := client.ReadString('\n')
		if err != nil {
			t.Fatal(err)
		}
		id, _, _ = strings.Cut(strings.TrimPrefix(line, `{"id":`), ",")
		return id
	}
	var received strings.Builder
	old := ask(io.Discard)
	r.detach(func() {})
	current := ask(&received)
	eachLine(strings.NewReader(`{"id":`+old+`,"result":"accept"}`+"\n"+`{"id":`+current+`,"result":"decline"}`), maxLine, r.fromClient)
	if got, want := received.String(), `{"id":1,"result":"decline"}`+"\n"; got != want {
		t.Errorf("the program got %q, want %q", got, want)
	}
}

func TestAnEndedProgramsRequestsAreAnsweredOnce(t *testing.T) {
	var client strings.Builder
	r := newRelay(&client)
	fromProgram, toRelay := io.Pipe()
	r.attach(struct {
		io.Reader
		io.Writer
	}{fromProgram, io.Discard})
	eachLine(strings.NewReader(`{"id":1.0,"method":"ping"}
		{"id":"\u0061","method":"ping"}
		{"id":3,"method":"ping"}
		{"method":"notifications/cancelled","params":{"requestId":"a"}}`), maxLine, r.fromClient)
	const response = `{"id":1,"result":{}}` + "\n"
	_, _ = io.WriteString(toRelay, response)
	r.detach(func() { toRelay.Close() })
	rest, _ := strings.CutPrefix(client.String(), response)
	if !strings.HasPrefix(rest, `{"jsonrpc":"2.0","id":3,"error":{"code":-32603`) || strings.Count(rest, "\n") != 1 {
		t.Errorf("the client got %s", &client)
	}
}

func TestABatchThatAProgramLeftOpenIsAnsweredAsOne(t *testing.T) {
	var client strings.Builder
	r := newRelay(&client)
	fromProgram, toRelay := io.Pipe()
	r.attach(struct {
		io.Reader
		io.Writer
	}{fromProgram, io.Discard})
	eachLine(strings.NewReader(`[{"id":1,"method":"ping"},{"id":2,"method":"ping"}]
		[{"id":3,"method":"ping"},{"id":4,"method":"ping"},{"id":5,"method":"ping"}]
		[{"method":"notifications/cancelled","params":{"requestId":4}}]`), maxLine, r.fromClient)
	const responses = `[{"id":1,"result":{}},{"id":2,"result":{}}]` + "\n"
	_, _ = io.WriteString(toRelay, responses)
	r.detach(func() { toRelay.Close() })

	var failures []struct {
		ID    int
		Error struct{ Code int }
	}
	err := json.Unmarshal([]byte(strings.TrimPrefix(client.String(), responses)), &failures)
	if err != nil || len(failures) != 2 || failures[0].ID*failures[1].ID != 3*5 || failures[0].Error.Code != -32603 {
		t.Errorf("the client got %s", &client)
	}
}

func TestAnAnswerInABatchGetsTheProgramsOwnID(t *testing.T) {
	fromRelay, toClient := io.Pipe()
	r := newRelay(toClient)
	var received strings.Builder
	r.attach(struct {
		io.Reader
		io.Writer
	}{strings.NewReader(`{"id":1,"method":"ping"}`), &received})
	var request struct{ ID json.RawMessage }
	if err := json.NewDecoder(fromRelay).Decode(&request); err != nil {
		t.Fatal(err)
	}
	r.fromClient([]byte(`[{"id":"toolgen-late","result":{}},{"id":` + string(request.ID) + `,"result":{}}]`))
	if got, want := received.String(), `[{"id":1,"result":{}}]`+"\n"; got != want {
		t.Errorf("the program got %q, want %q", got, want)
	}
}
