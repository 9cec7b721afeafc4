module github.com/toolgen/toolgen/gen/analyzer/golangci

go 1.26.0

require (
	github.com/golangci/plugin-module-register v0.1.1
	github.com/toolgen/toolgen v0.0.0-20270102155638-bcd75eb667a6
	golang.org/x/tools v0.50.0
)

require (
	github.com/agnivade/levenshtein v1.1.1 // indirect
	github.com/dave/jennifer v1.7.1 // indirect
	github.com/maypok86/otter/v2 v2.4.0 // indirect
	github.com/natefinch/atomic v1.0.1 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3 // indirect
	github.com/segmentio/asm v1.2.0 // indirect
	golang.org/x/mod v0.41.0 // indirect
	golang.org/x/net v0.59.0 // indirect
	golang.org/x/sync v0.23.0 // indirect
	golang.org/x/sys v0.48.0 // indirect
	golang.org/x/text v0.42.0 // indirect
)

// Users get toolgen at the commit required above, or a later one. Move that on when this module needs more.
replace github.com/toolgen/toolgen => ../../..
