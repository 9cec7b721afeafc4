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
