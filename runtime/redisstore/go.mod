module github.com/toolgen/toolgen/runtime/redisstore

go 1.26.0

require (
	github.com/redis/go-redis/v9 v9.5.5
	github.com/toolgen/toolgen v0.0.0-20270102155638-bcd75eb667a6
)

require (
	github.com/agnivade/levenshtein v1.1.1 // indirect
	github.com/cespare/xxhash/v2 v2.2.0 // indirect
	github.com/dgryski/go-rendezvous v0.0.0-20200823014737-9f7001d12a5f // indirect
	github.com/maypok86/otter/v2 v2.4.0 // indirect
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3 // indirect
	github.com/segmentio/asm v1.2.0 // indirect
	golang.org/x/net v0.59.0 // indirect
	golang.org/x/sys v0.48.0 // indirect
	golang.org/x/text v0.42.0 // indirect
)

// Users get toolgen at the commit required above, or a later one. Move that on when this module needs more.
replace github.com/toolgen/toolgen => ../..
