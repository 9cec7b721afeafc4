package greet

// Greet greets a person.
//
//   - name: Who to greet.
//
//toolgen:tool
func Greet(name string) string { return "Hello, " + name }
