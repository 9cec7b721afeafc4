package runtime

import "slices"

// Annotations are MCP's hints on how a tool behaves. They are only shown:
// nothing is cached, approved or allowed because of them.
type Annotations struct {
	ReadOnly   bool `json:"readOnlyHint,omitempty"`
	Idempotent bool `json:"idempotentHint,omitempty"`
	// Destructive is false if the tool only adds. Clients take nil for true.
	Destructive *bool `json:"destructiveHint,omitempty"`
	// OpenWorld is false if the tool deals with a closed set of things. Clients take nil for true.
	OpenWorld *bool `json:"openWorldHint,omitempty"`
}

func (a Annotations) clone() Annotations {
	if a.Destructive != nil {
		a.Destructive = new(*a.Destructive)
	}
	if a.OpenWorld != nil {
		a.OpenWorld = new(*a.OpenWorld)
	}
	return a
}

// annotations returns the tool's hints, with those that its own flags imply.
func (t *Tool) annotations() Annotations {
	a := t.Hints.clone()
	a.ReadOnly = a.ReadOnly || t.ReadOnly
	a.Idempotent = a.Idempotent || t.Idempotent != NotIdempotent
	return a
}

// An Icon is an image that a client may show for a tool. It marshals with MCP's field names.
type Icon struct {
	Source   string   `json:"src"` // an http, https or data URL
	MIMEType string   `json:"mimeType,omitempty"`
	Sizes    []string `json:"sizes,omitempty"` // such as "48x48" or "any"
	Theme    string   `json:"theme,omitempty"` // the background that it is made for: "light" or "dark"
}

func cloneIcons(icons []Icon) []Icon {
	icons = slices.Clone(icons)
	for i := range icons {
		icons[i].Sizes = slices.Clone(icons[i].Sizes)
	}
	return icons
}
