package rpc_test

import (
	"testing"

	"github.com/toolgen/toolgen/internal/rpc"
)

func TestAnIDHasOneSpelling(t *testing.T) {
	for text, want := range map[string]rpc.ID{
		`"a"`: `"a"`, `"\u0061"`: `"a"`, `""`: `""`, `7`: `7`, `7.0`: `7`, `-7e1`: `-70`, `9007199254740993`: `9007199254740993`,
		``: "", `null`: "", `1.5`: "", `[1]`: "", `"\ud800"`: "", "\"\xff\"": "",
	} {
		if got := rpc.ParseID([]byte(text)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestEditsLeaveTheRestAsItWasSent(t *testing.T) {
	m, err := rpc.Read([]byte(`{"params":{"arguments": {"id":1} ,"requestId":2.0}, "id" : 1e0 ,"jsonrpc":"2.0","method":"m"}`))
	if err != nil {
		t.Fatal(err)
	}
	short := m.WithoutArguments()
	for got, want := range map[string]string{
		string(m.WithRequestID(`"r"`)): `{"params":{"arguments": {"id":1} ,"requestId":"r"}, "id" : 1e0 ,"jsonrpc":"2.0","method":"m"}`,
		string(short.WithID(`"i"`)):    `{"params":{"arguments": {} ,"requestId":2.0}, "id" : "i" ,"jsonrpc":"2.0","method":"m"}`,
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
