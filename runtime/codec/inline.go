package codec

// inlineHints is never called. The compiler can inline a function of package engine into generated code, which
// does not import that package, only if this package has inlined it too. So this makes each small call that
// generated code makes for every value. Without it the workload "large result" takes about 15% longer.
// TestGeneratedCodeInlinesTheEngine checks that it works.
func inlineHints(d *Decoder, e *Encoder, numbers []int, floats []float64, s string) {
	for d.Object(); d.Member() && d.Key() != "" && !d.Null(); {
		String(d, &s)
	}
	for d.Array(); d.Element(); {
		Int(d, Append(d, &numbers))
		Float(d, Append(d, &floats))
	}
	if e.Object() && e.Array() {
		e.Item()
		e.Null()
		WriteInt(e, numbers[0])
		WriteFloat(e, floats[0])
		e.EndArray()
		e.EndObject()
	}
}

var _ = inlineHints
