package main

func Example() {
	main()
	// Output:
	// invalid arguments for submit_request:
	// - /seats: must be at least 1, got 0
	// - /department: is required but missing; send one of "sales", "legal"
	// "filed editor with map[department:legal seats:1]"
}
