package suite

import (
	"fmt"
	"slices"

	"github.com/toolgen/toolgen/runtime/provider"
)

var (
	untuned    = seededNames()
	structured = []string{"small", "medium", "large", "100 options", "deep", "floats", "indented", "any key order", "patterns", "unique"}
	longText   = []string{"text", "non-Latin", `\u escapes`}
	accepted   = slices.Concat(structured, longText, []string{"upload", "large result"})
	tenfolds   = prefixed("tenfold ", "items", "text", "floats", "unique", "upload", "result")
	transports = slices.Concat(prefixed("stdio ", basics...), prefixed("HTTP ", basics...))
	heavy      = slices.Concat(prefixed("stdio ", "medium", "large"), prefixed("HTTP ", "medium", "large"))

	toolgen    = named("toolgen")
	overPeers  = timeRatio(fastest(schemaValidator), toolgen)
	toDecoders = timeRatio(toolgen, fastest(bareDecoder))
)

// ratios are the figures that the report works out from the times.
var ratios = slices.Concat([]ratio{
	{name: "time against the fastest bare decoder", workloads: untuned, figure: toDecoders, atMost: 1},
	{name: "speed over the tag validator", workloads: untuned, figure: timeRatio(fastest(tagValidator), toolgen), atLeast: 3},
	{name: "speed over the schema validator", workloads: untuned, figure: overPeers, atLeast: 15},
	{name: "time against the fastest bare decoder", workloads: untuned, figure: toDecoders, geomean: true, atMost: 1},
	{name: "speed over the tag validator", workloads: untuned, figure: timeRatio(fastest(tagValidator), toolgen), geomean: true, atLeast: 3},
	{name: "speed over the schema validator", workloads: untuned, figure: overPeers, geomean: true, atLeast: 15},
	{name: "speed over the tag validator", workloads: accepted, figure: timeRatio(fastest(tagValidator), toolgen)},
	{name: "speed over the fastest validating peer", workloads: structured, figure: overPeers, atLeast: 15},
	{name: "speed over the fastest validating peer", workloads: slices.Concat(longText, []string{"upload", "large result", "refused"}), figure: overPeers},
	{name: "speed over go-sdk on long text", workloads: longText, figure: timeRatio(named("go-sdk steps"), toolgen), atLeast: 5},
	{name: "speed over eino", workloads: accepted, figure: timeRatio(named("eino"), toolgen), atLeast: 1},
	{name: "time against the fastest bare decoder", workloads: accepted, figure: toDecoders},
	{name: "time against the fastest bare decoder", workloads: accepted, figure: toDecoders, geomean: true, atMost: 1.25},
	{name: "allocations", workloads: []string{"small"}, figure: allocations(toolgen), atMost: 4},

	{name: "time of a hooked call", workloads: basics, figure: timeRatio(named("hooked"), toolgen), atMost: 3},
	{name: "time of a cache hit", workloads: []string{"empty tool"}, figure: timeRatio(named("cached"), toolgen), atMost: 2},
	{name: "time of a cache hit", workloads: basics, figure: timeRatio(named("cached"), toolgen)},
	{name: "time of a hand-built tool", workloads: basics, figure: timeRatio(named("hand-built"), toolgen)},
	{name: "time of CallAll", workloads: basics, figure: timeRatio(named("CallAll of 8"), toolgen)},
	{name: "time of a repaired call", workloads: []string{"repaired"}, figure: timeRatio(toolgen, named("unrepaired"))},
	{name: "time among 10,000 tools", workloads: []string{"empty tool"}, figure: timeRatio(named("among 10,000"), toolgen), atMost: 1.2},
	{name: "speed on two cores", workloads: []string{"20,000 calls"}, figure: timeRatio(named("one core"), named("two cores")), atLeast: 1.7},
	{name: "time at ten times the size", workloads: tenfolds, figure: timeRatio(named("10x"), named("1x")), atMost: 12},
	{name: "memory at ten times the size", workloads: tenfolds, figure: memoryRatio(named("10x"), named("1x")), atMost: 12},

	{name: "speed over the fastest MCP peer", workloads: transports, figure: overPeers, atLeast: 1},
	{name: "speed over go-sdk", workloads: heavy, figure: timeRatio(named("go-sdk"), toolgen), atLeast: 2},
	{name: "speed of REST over the fastest MCP peer", workloads: prefixed("HTTP ", basics...), figure: timeRatio(fastest(schemaValidator), named("toolgen REST")), atLeast: 1},
	{name: "speed of listing", workloads: []string{"list 1,000"}, figure: timeRatio(named("go-sdk"), named("Definitions"))},
	{name: "speed of listing", workloads: []string{"list 1,000"}, figure: timeRatio(named("go-sdk"), named("toolgen MCP"))},
}, providerRatios())

func providerRatios() (all []ratio) {
	for _, p := range provider.All() {
		all = append(all, ratio{name: "speed of listing", workloads: []string{"list 1,000"}, figure: timeRatio(named("go-sdk"), named(p.Name())), atLeast: 10})
	}
	for _, p := range provider.All() {
		all = append(all, ratio{name: "time of a provider's turn", workloads: basics, figure: timeRatio(named(p.Name()+" turn"), toolgen)})
	}
	return all
}

func prefixed(prefix string, names ...string) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = prefix + name
	}
	return all
}

func seededNames() (all []string) {
	for i := range 12 {
		all = append(all, prefixed(fmt.Sprintf("seeded %d ", i+1), "small", "medium", "large", "result")...)
	}
	return all
}
