package main

func Example() {
	main()
	// Output:
	// north_count: 0 (cached: false)
	// north_count: 0 (cached: true)
	// north_receive: null (cached: false)
	// north_count: 5 (cached: false)
	// south_count: 0 (cached: false)
}
