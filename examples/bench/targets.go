package main

// ratios are the figures that the report works out from the times.
var ratios = []ratio{
	{
		name:      "fastest validating peer / fastest bare decoder",
		workloads: []string{"small", "medium", "large", "text"},
		figure:    timeRatio(fastest(validatingPeer), fastest(bareDecoder)),
	},
}
