package launch

import (
	"bufio"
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
