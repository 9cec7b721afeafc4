package playground_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/playground"
)

func ExampleHandler() {
	options := &playground.Options{Key: rand.Text()}
	mux := http.NewServeMux()
	mux.Handle("/playground/", http.StripPrefix("/playground", playground.Handler(runtime.NewRegistry(), options)))
	server := httptest.NewServer(mux)
	defer server.Close()

	resp, err := server.Client().Get(server.URL + "/playground/" + options.Key + "/")
	if err != nil {
		panic(err)
	}
	defer resp.Body.Close()
	fmt.Println(resp.Status, resp.Header.Get("Content-Type"))
	// Output: 200 OK text/html; charset=utf-8
}

func ExampleApprover() {
	wipe := runtime.NewTool("wipe", "Deletes everything.", nil, func(context.Context, json.RawMessage) (any, error) { return "done", nil })
	wipe.Confirm = true
	reg := runtime.NewRegistry(runtime.WithApprover(playground.Approver))
	if err := reg.Register(wipe); err != nil {
		log.Fatal(err)
	}
	_, err := reg.Call(context.Background(), "wipe", nil)
	fmt.Println(err)
	// Output: the call was not approved: only a call made in the playground can be confirmed
}
