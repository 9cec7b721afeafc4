// Package conformance tests generated code as a whole: against golden files,
// and against a JSON Schema library and encoding/json on random types.
//
//	go test ./gen/internal/conformance -run Golden -update
//	go test ./gen/internal/conformance -run Differential -seed 7 -programs 20 -instances 1000000 -timeout 1h
package conformance
