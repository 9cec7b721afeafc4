package gen

// HasResult reports whether the tool is known to return a value. With outputSchema=none it does so without a schema.
func (t Tool) HasResult() bool {
	return t.OutputSchema != nil || t.model != nil && (t.model.Output != nil || t.model.Blocks != nil)
}
