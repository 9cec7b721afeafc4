package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/runtime"
)

// The default limits on arguments, less room for what is around a list or a nest.
const (
	mostBytes = 32<<20 - 64
	mostDepth = 126
)

const (
	tagged = `{"anyOf":[{"type":"number"},
		{"type":"object","properties":{"op":{"const":"neg"},"arg":{"$ref":"#/$defs/v"}},"required":["op"]},
		{"type":"object","properties":{"op":{"const":"abs"},"arg":{"$ref":"#/$defs/v"}},"required":["op"]}]}`
	untagged = `{"oneOf":[
		{"properties":{"arg":{"$ref":"#/$defs/v"}},"required":["sign"]},
		{"properties":{"arg":{"$ref":"#/$defs/v"},"op":true},"required":["op"]}],"unevaluatedProperties":false}`
	// The schema library checks this one, since two anchors compete.
	dynamic = `{"$dynamicAnchor":"v","$defs":{"rival":{"$id":"rival","$dynamicAnchor":"v"}},"anyOf":[
		{"properties":{"arg":{"$dynamicRef":"#v"}},"required":["sign"]},
		{"properties":{"arg":{"$dynamicRef":"#v"}},"required":["op"]}]}`
	textsOrFlags = `{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"boolean"}]}}`
	shortOrCoded = `{"type":"array","items":{"anyOf":[{"type":"string","maxLength":1},{"type":"string","pattern":"^a"}]}}`
)

var argumentInputs = []input{
	{name: "recursive anyOf with tags, by depth", size: 20, limit: mostDepth, prepare: byHand(tagged, nest, false)},
	{name: "recursive oneOf without tags, by depth", size: 20, limit: mostDepth, prepare: byHand(untagged, nest, false)},
	{name: "recursive anyOf in the library, by depth", size: 20, limit: mostDepth, prepare: byHand(dynamic, nest, true), refused: true},
	{name: "wrong items under anyOf, by bytes", size: 6_400_000, limit: mostBytes, prepare: byHand(textsOrFlags, listOf(`1`), true), refused: true},
	{name: "a wrong last item under anyOf, by bytes", size: 6_400_000, limit: mostBytes, prepare: byHand(shortOrCoded, wrongAtTheEnd, true), refused: true},
	{name: "right items under anyOf, by bytes", size: 3_200_000, limit: mostBytes, prepare: byHand(shortOrCoded, listOf(`"abcdefgh"`), false)},
	{name: "case repair in a 2,000-value enum, by bytes", size: 1 << 20, prepare: byHand(longEnum(), listOf(`"PRODUCT-1999"`), false)},
	{name: "big.Float, by exponent", size: 100_000, prepare: generated("floats", tinyFloat, true), refused: true},
	{name: "big.Rat of 1e999999, by bytes", size: 1 << 10, prepare: generated("fractions", listOf(`"1e999999"`), true), refused: true},
	{name: "big.Rat of 1e4096, by bytes", size: 100_000, prepare: generated("fractions", listOf(`"1e4096"`), true), refused: true},
	{name: "arrays of one string, by bytes", size: 4 << 20, limit: mostBytes, prepare: rows[[][]string]("table", `["abcdef"]`)},
	{name: "arrays of five strings, by bytes", size: 4 << 20, limit: mostBytes, prepare: rows[[][]string]("table", `["ab","ab","ab","ab","ab"]`)},
	{name: "arrays of five numbers in any, by bytes", size: 4 << 20, limit: mostBytes, prepare: rows[any]("anything", `[100,200,300,400,500]`)},
	{name: "recursive uniqueItems, by depth", size: 6, prepare: func(depth int) (*job, error) { return tree(depth, 1<<20) }},
	{name: "recursive uniqueItems, by bytes", size: 1 << 20, prepare: func(size int) (*job, error) { return tree(60, size) }},
}

func nest(depth int) string {
	return strings.Repeat(`{"arg":`, depth) + `{"op":"neg"}` + strings.Repeat(`,"op":"abs"}`, depth)
}

func listOf(item string) func(size int) string {
	return func(size int) string { return "[" + strings.Repeat(item+",", size/len(item+",")-1) + item + "]" }
}

func wrongAtTheEnd(size int) string { return "[" + strings.Repeat(`"abcdefgh",`, size/11) + `"wrong"]` }

func tinyFloat(exponent int) string { return `["1e-` + strconv.Itoa(exponent) + `"]` }

func products() []string {
	names := make([]string, 2000)
	for i := range names {
		names[i] = fmt.Sprintf("product-%04d", i)
	}
	return names
}

func longEnum() string {
	return `{"type":"array","items":{"enum":["` + strings.Join(products(), `","`) + `"]}}`
}

// calling returns the job of one call.
func calling(tools []runtime.Tool, name string, args []byte, refused bool) (*job, error) {
	reg := runtime.NewRegistry()
	run := func() error {
		_, err := reg.Call(context.Background(), name, args)
		if _, isRefusal := errors.AsType[*runtime.ArgumentError](err); refused && isRefusal {
			return nil
		} else if refused && err == nil {
			return errors.New("it was accepted")
		}
		return err
	}
	return &job{run: run}, reg.Register(tools...)
}

// byHand sends a value to a hand-built tool whose one parameter has the schema.
func byHand(schema string, value func(size int) string, refused bool) func(int) (*job, error) {
	root := `{"type":"object","properties":{"v":{"$ref":"#/$defs/v"}},"$defs":{"v":` + schema + `}}`
	tool := runtime.NewTool("take", "Takes a value.", []byte(root), func(context.Context, json.RawMessage) (any, error) { return "ok", nil })
	return func(size int) (*job, error) {
		return calling([]runtime.Tool{tool}, tool.Name, []byte(`{"v":`+value(size)+"}"), refused)
	}
}

func generated(tool string, value func(size int) string, refused bool) func(int) (*job, error) {
	return func(size int) (*job, error) {
		return calling(Tools(), tool, []byte(`{"rows":`+value(size)+"}"), refused)
	}
}

// compared is calling for arguments that encoding/json reads into a T.
func compared[T any](tool string, args []byte) (*job, error) {
	j, err := calling(Tools(), tool, args, false)
	j.standard = func() (any, error) {
		var v T
		return &v, json.Unmarshal(args, &v)
	}
	return j, err
}

func rows[T any](tool, row string) func(int) (*job, error) {
	return func(size int) (*job, error) {
		return compared[struct{ Rows T }](tool, []byte(`{"rows":`+listOf(row)(size)+"}"))
	}
}

// tree nests many leaves, with the keys at every level out of the schema's order.
func tree(depth, size int) (*job, error) {
	args := []byte(strings.Repeat(`{"kids":[{"text":"a"},`, depth) + `{"kids":[{"text":""}`)
	for i := 0; len(args) < size; i++ {
		args = fmt.Appendf(args, `,{"text":"leaf %d"}`, i)
	}
	return compared[Node]("tree", append(args, strings.Repeat(`],"text":"b"}`, depth+1)...))
}
