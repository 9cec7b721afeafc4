package advice

// want +6 `warning: the parameter labels of Tag has no description`

// Tag labels an item.
//
//toolgen:tool
func Tag( // want `warning: openai cannot take tag in strict mode: labels`
	labels map[string]string,
) {
}

// Ramble goes on and on, at a length that no model needs, about a job that is
// simple, and that a single short sentence would have described just as well.
//
//toolgen:tool
func Ramble() {} // want `warning: the definition of ramble takes 2\d\d bytes, more than 200`
