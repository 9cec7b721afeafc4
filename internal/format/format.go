// Package format checks the JSON Schema formats that toolgen asserts.
//
// Each check follows the grammar that JSON Schema 2020-12 names for it, runs in
// linear time and never keeps its argument. Accepting a value allocates nothing,
// except for a host name with an internationalized ("xn--") label.
package format

// Format is one value of the "format" keyword.
type Format struct {
	// Name is the keyword's value. Example is a short valid sample for error messages.
	Name, Example string
	// Valid reports whether a string has this format.
	Valid func(string) bool
}

var formats = []Format{
	{"date-time", "2025-01-31T09:30:00Z", validDateTime},
	{"date", "2025-01-31", validDate},
	{"time", "09:30:00Z", validTime},
	{"duration", "P1DT2H30M", validDuration},
	{"email", "name@example.com", validEmail},
	{"hostname", "www.example.com", validHostname},
	{"ipv4", "192.0.2.1", validIPv4},
	{"ipv6", "2001:db8::1", validIPv6},
	{"uri", "https://example.com/page", validURI},
	{"uri-reference", "/page?q=1", validURIReference},
	{"uuid", "123e4567-e89b-12d3-a456-426614174000", validUUID},
}

// Lookup returns the format with the given name.
func Lookup(name string) (Format, bool) {
	for _, f := range formats {
		if f.Name == name {
			return f, true
		}
	}
	return Format{}, false
}

// Names returns the names of all formats, in a fixed order.
func Names() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}
