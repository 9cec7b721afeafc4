package main

func Example() {
	main()
	// Output:
	// Hands tasks to other agents, up to 8 at once.
	// "started 3 tasks, 3 at once"
	// Hands tasks to other agents, up to 2 at once.
	// invalid arguments for delegate:
	// - /max_parallel: must be at most 2, got 3
}
