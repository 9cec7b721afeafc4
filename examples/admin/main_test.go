package main

func Example() {
	main()
	// Output:
	// u1 sees status
	// unknown tool "purge_queue"
	// u2 sees status
	// u2 sees purge_queue
	// the call waits for approval, and has not run yet; do not send it again
	// approving purge_queue {"queue":"mail"}
	// "u2 purged mail"
	// approving purge_queue {"queue":"mail"}
	// the answer was refused: the pending call was already answered
}
