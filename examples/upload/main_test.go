package main

func Example() {
	main()
	// Output:
	// 1/2 indexing notes.txt
	// {"owner":"t1","name":"notes.txt","words":3}
	// invalid arguments for upload_document:
	// - /document/media_type: must be one of "text/plain", "text/markdown", got "image/png"
	// - /tenant: unknown key; the keys are "document"
}
