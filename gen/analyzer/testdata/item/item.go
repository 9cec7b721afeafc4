package item

type Query struct {
	// What to look for.
	//toolgen:field minimum=1
	Text string
}
