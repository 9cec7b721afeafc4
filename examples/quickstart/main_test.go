package main

import "log"

func Example() {
	if err := demo(notes); err != nil {
		log.Fatal(err)
	}
	// Output:
	// What a model is shown, for a user on the free plan
	//
	// search_files finds the lines that hold some text, in any letter case.
	// {"type":"object","properties":{"query":{"type":"string","description":"What to look for.","minLength":1},"max_results":{"type":"integer","description":"How many lines to return; at most 10 on the free plan.","default":5,"minimum":1,"maximum":10}},"required":["query"],"additionalProperties":false}
	//
	// read_file returns part of a file.
	// {"type":"object","properties":{"path":{"type":"string","description":"The file, as search_files names it."},"from_line":{"type":"integer","description":"The first line to return. Defaults to 1.","default":1,"minimum":1},"count":{"type":"integer","description":"How many lines to return. Defaults to 200.","default":200,"minimum":1,"maximum":2000}},"required":["path"],"additionalProperties":false}
	//
	// Calculate works out arithmetic with + - * / and parentheses.
	// {"type":"object","properties":{"expression":{"type":"string","description":"The sum, such as (2 + 3) * 4.5.","minLength":1,"maxLength":500}},"required":["expression"],"additionalProperties":false}
	//
	// A good call
	// > search_files {"query":"train"}
	// [{"path":"notes/shopping.md","line":3,"text":"Bread, apples and tea for the train."},{"path":"notes/trip.md","line":3,"text":"The train leaves at 08:15."}]
	//
	// A sloppy call, repaired
	// > read_file {"path":"notes/trip.md","from_line":"4","count":null}
	// "Tickets cost 42.50 each, and we need 3."
	//
	// A bad call, and what the model is told
	// > search_files {"qeury":"train","max_results":50}
	// invalid arguments for search_files:
	// - /qeury: unknown key; did you mean "query"?
	// - /max_results: must be at most 10, got 50
	// - /query: is required but missing; send a string
	//
	// A call of an idempotent tool
	// > calculate {"expression":"42.50 * 3"}
	// 127.5
	//
	// The same call again
	// > calculate { "expression": "42.50 * 3" }
	// 127.5 (from the cache)
}
