// Package libraries tests toolgen on the types of real libraries, against their own encoders.
//
// To generate the messages again:
//
//	protoc --go_out=. --go_opt=paths=source_relative --go_opt=apilevelMopaquepb/opaque.proto=API_OPAQUE */*.proto
package libraries

//go:generate go tool toolgen -budget 20000
