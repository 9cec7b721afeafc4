// Upload shows a tool that takes a document, reports its progress, and stores it
// for a tenant that the model cannot choose.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// A Tenant owns documents.
type Tenant string

// A Receipt describes a stored document.
type Receipt struct {
	Owner string `json:"owner"` // Whose it is.
	Name  string `json:"name"`  // Its name.
	Words int    `json:"words"` // How long it is.
}

// UploadDocument stores a text document.
//
// Args:
//
//	document: The file to store.
//
//toolgen:tool timeout=30s prepare=textOnly
//toolgen:param tenant inject
//toolgen:param document nested
func UploadDocument(ctx context.Context, tenant Tenant, document runtime.File) Receipt {
	runtime.ReportProgress(ctx, runtime.Progress{Done: 1, Total: 2, Message: "indexing " + document.Name})
	return Receipt{string(tenant), document.Name, len(strings.Fields(string(document.Data)))}
}

func textOnly(_ context.Context, s *runtime.Spec) error {
	s.Param("document").Field("media_type").Enum("text/plain", "text/markdown")
	return nil
}

func main() {
	reg := runtime.NewRegistry()
	if err := reg.Register(Tools()...); err != nil {
		log.Fatal(err)
	}
	ctx := runtime.Provide(context.Background(), Tenant("t1"))
	ctx = runtime.WithProgress(ctx, func(p runtime.Progress) { fmt.Printf("%v/%v %s\n", p.Done, p.Total, p.Message) })
	for _, args := range []string{
		`{"document":{"name":"notes.txt","media_type":"text/plain","data":"U2hpcCBpdCB0b2RheQ=="}}`,
		`{"document":{"name":"logo.png","media_type":"image/png","data":""},"tenant":"t2"}`,
	} {
		if res, err := reg.Call(ctx, "upload_document", []byte(args)); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(string(res.JSON))
		}
	}
}
