package runtime_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/toolgen/toolgen/runtime"
)

func form() runtime.Tool {
	tool := echo("form", `{"type":"object","properties":{"title":{"type":"string"}},"additionalProperties":{}}`)
	tool.OutputSchema = []byte(`{"type":"object"}`)
	return tool
}

func sample(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("../testdata/stored", name))
	must(t, err)
	return data
}

func formFields(properties string) string {
	return `{"version":1,"tools":{"form":{"input":{"properties":` + "\n" + properties + `}}}}`
}

func TestFieldsFileAsEditorsSaveIt(t *testing.T) {
	clean := sample(t, "fields-v1.json")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	must(t, err)
	for name, data := range map[string][]byte{
		"clean": clean, "UTF-16": wide,
		"BOM":  append([]byte("\uFEFF"), clean...),
		"CRLF": bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n")),
		"tabs": bytes.ReplaceAll(clean, []byte("  "), []byte("\t")),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t).with(form())
			must(t, r.SetFields(data))
			must(t, r.SetFields(r.Fields()))
			r.shows("form", "/inputSchema", strings.TrimSpace(string(sample(t, "fields-v1.golden"))))
		})
	}
}

func TestFieldsAreValidatedLikeAnyOther(t *testing.T) {
	r := newRig(t).with(form())
	must(t, r.SetFields(sample(t, "fields-v1.json")))
	r.gives("form", `{"department":"SALES","ticket":7}`, `{"department":"sales","ticket":7,"seats":1}`)
	_ = r.refuses("form", `{"seats":0,"notify":["x"]}`, "/seats", "/notify/0", "/department")
	says(t, r.fails("form", `{"department":"sales","ticket":"7"}`, runtime.FailedInvalidResult), "/ticket")
	def, err := r.Definition(t.Context(), "form")
	if err != nil || !slices.Equal(def.DynamicInputs, []string{"department", "seats", "notify"}) || !slices.Equal(def.DynamicOutputs, []string{"ticket"}) {
		t.Error(def, err)
	}

	must(t, r.Remove("form"))
	_ = r.with(form()).refuses("form", `{}`, "/department")
	must(t, r.SetFields([]byte(formFields(`{"department":{"type":"integer"}}`))))
	r.gives("form", `{"department":"4"}`, `{"department":4}`)
}

func TestHooksAddAndRetypeFields(t *testing.T) {
	r := newRig(t).with(form().WithPrepare(edit(func(s *runtime.Spec) {
		s.AddParam("department", `{"type":"integer"}`).Maximum(3)
		s.Param("seats").Maximum(2)
		s.AddResultField("title", `{"type":"string"}`).Require()
	})))
	must(t, r.SetFields(sample(t, "fields-v1.json")))
	r.gives("form", `{"title":"a"}`, `{"title":"a","seats":1}`)
	_ = r.refuses("form", `{"department":4,"seats":3}`, "/department", "/seats")
	_ = r.fails("form", `{}`, runtime.FailedInvalidResult)
}

func TestBadFieldsFilesAreRefusedWhole(t *testing.T) {
	var crowd []string
	for i := range 1001 {
		crowd = append(crowd, fmt.Sprintf(`"f%d":{}`, i))
	}
	capped := echo("capped", `{"maxProperties":0}`)
	r := newRig(t).with(form(), echo("closed", `{"additionalProperties":false}`), capped)
	good := sample(t, "fields-v1.json")
	must(t, r.SetFields(good))
	defer r.OnChange(func() { t.Error("a bad file was announced") })()
	for file, want := range map[string]string{
		``:                           "1:1: ",
		`[]`:                         `needs "version": 1`,
		`{"version":2}`:              "1:12: this release reads version 1",
		`{"version":1,}`:             "1:14: ",
		`{"version":1,"version":1}`:  "1:14: ",
		`{"version":1,"tool":{}}`:    `did you mean "tools"`,
		`{"version":1,"tools":[]}`:   "expected an object",
		strings.Repeat(" ", 4<<20+1): "limit",

		`{"version":1,"tools":{"from":{}}}`:                                                            `did you mean "form"`,
		`{"version":1,"tools":{"form":{"input":{"required":["title"]}}}}`:                              "not among these properties",
		`{"version":1,"tools":{"form":{},"closed":{"input":{"properties":{"a":{}}}}}}`:                 "no open map",
		`{"version":1,"tools":{"capped":{"input":{"properties":{"a":{}},"required":["a"]}}}}`:          "no call could be valid",
		`{"version":1,"tools":{"form":{"input":{"properties":{"a":{"default":1}},"required":["a"]}}}}`: "default would never be used",

		formFields(`{"a":{},"title":{"type":"integer"}}`):              `2:9: form: title: "title" is one of the tool's own fields`,
		formFields(`{"Title":{}}`):                                     "another letter case",
		formFields(`{"a":{"type":"strng"}}`):                           `did you mean "string"`,
		formFields(`{"a":{"maxLenght":1}}`):                            `did you mean "maxLength"`,
		formFields(`{"a":{"$ref":"other.json"}}`):                      "cannot be used here",
		formFields(`{"a":true}`):                                       "must be an object",
		formFields(`{"a":{"type":"integer","minimum":2,"maximum":1}}`): "no number meets",
		formFields(`{"a":{"type":"integer","default":"x"}}`):           "the default must be an integer",
		formFields("{" + strings.Join(crowd, ",") + "}"):               "at most 1000 fields",
	} {
		says(t, r.SetFields([]byte(file)), want)
		r.gives("form", `{"department":"sales"}`, `{"department":"sales","seats":1}`)
	}
	if !bytes.Equal(r.Fields(), good) {
		t.Errorf("Fields gives %s", r.Fields())
	}
}

func TestWatchFields(t *testing.T) {
	path := filepath.Join(t.TempDir(), "fields.json")
	synctest.Test(t, func(t *testing.T) {
		save := func(text string) {
			must(t, os.WriteFile(path+".new", []byte(text), 0o600))
			must(t, os.Rename(path+".new", path))
			time.Sleep(5 * time.Second)
			synctest.Wait()
		}
		r, changes := newRig(t).with(form()), make(chan struct{}, 100)
		r.OnChange(func() { changes <- struct{}{} })
		says(t, r.WatchFields(t.Context(), path), path)
		save(formFields(`{"a":1,"b":2}`))
		says(t, r.WatchFields(t.Context(), path), path+":2:6: ", path+":2:12: ")

		save(formFields(`{"a":{"default":1}}`))
		must(t, r.WatchFields(t.Context(), path))
		save(`{"version":1,"too`)
		r.gives("form", `{}`, `{"a":1}`)
		save(formFields(`{"a":{"default":2}}`))
		r.gives("form", `{}`, `{"a":2}`)
		if n := strings.Count(r.log.String(), "level=ERROR"); n != 1 || len(changes) != 2 {
			t.Errorf("%d errors were logged, and %d changes announced", n, len(changes))
		}
	})
}

func TestFieldsOfAGeneratedTool(t *testing.T) {
	r := newRig(t).with(generated(t, "submit").WithName("form"), generated(t, "place"))
	must(t, r.SetFields(sample(t, "fields-v1.json")))
	r.gives("form", `{"title":"a","department":"SALES","seats":"2"}`, `{"title":"a","department":"sales","seats":2}`)
	_ = r.refuses("form", `{"title":"a","seats":0}`, "/seats", "/department")
	_ = r.fails("form", `{"title":"a","department":"sales","ticket":"7"}`, runtime.FailedInvalidResult)
	says(t, r.SetFields([]byte(`{"version":1,"tools":{"place":{"input":{"properties":{"a":{}}}}}}`)), "no open map")
}
