package main

func Example() {
	main()
	// Output:
	// u1 sees status
	// unknown tool "purge_queue"
	// u2 sees status
	// u2 sees purge_queue
	// approving purge_queue {"queue":"mail"}
	// "u2 purged mail"
}
