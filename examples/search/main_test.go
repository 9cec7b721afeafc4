package main

func Example() {
	main()
	// Output:
	// up: [web wiki tickets]
	// ["wiki: all about backups"]
	// up: [web tickets]
	// invalid arguments for search:
	// - /source: must be one of "web", "tickets", got "wiki"
	// up: []
	// unknown tool "search"
}
