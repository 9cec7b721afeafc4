package rest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/rest"
)

func ExampleHandler() {
	reg := runtime.NewRegistry()
	err := reg.Register(runtime.NewTool("greet", "Greets the caller.", nil, func(ctx context.Context, _ json.RawMessage) (any, error) {
		return "Hello, " + runtime.RunFrom(ctx).User, nil
	}))
	if err != nil {
		log.Fatal(err)
	}
	users := map[string]string{"key-1": "u1"}
	handler := rest.Handler(reg, &rest.Options{
		Authenticate: func(r *http.Request) (*runtime.Run, error) {
			if user, ok := users[r.Header.Get("X-Api-Key")]; ok {
				return &runtime.Run{User: user}, nil
			}
			return nil, errors.New("unknown key")
		},
	})

	r := httptest.NewRequest("POST", "/tools/greet", nil)
	r.Header.Set("X-Api-Key", "key-1")
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, r)
	fmt.Println(w.Code, w.Body)
	// Output: 200 "Hello, u1"
}

func ExampleOpenAPI() {
	defs := []runtime.Definition{{Name: "get-time", Description: "Tells the time."}}
	data, err := rest.OpenAPI(defs, rest.Info{Title: "Clock", ServerURL: "https://example.com/api"})
	if err != nil {
		log.Fatal(err)
	}
	var doc struct {
		Paths map[string]struct{ Post struct{ OperationID string } }
	}
	if err := json.Unmarshal(data, &doc); err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Paths["/tools/get-time"].Post.OperationID)
	// Output: get_time
}
