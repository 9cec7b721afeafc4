package runtime

// Declared returns a tool's definition as it was registered. It runs no hook, so
// it is for the application and not for a caller, from whom the tool may be hidden.
func (r *Registry) Declared(name string) (def Definition, ok bool) {
	e := r.find(name)
	if e == nil {
		return def, false
	}
	e.listed.define(&def, make([]byte, len(e.listed.inputText)+len(e.listed.outputText)))
	return def, true
}
