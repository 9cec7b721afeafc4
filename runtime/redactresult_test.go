package runtime_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func returning(name string, value any) runtime.Tool {
	return doing(name, func(context.Context) (any, error) { return value, nil })
}

func withKey(key string) *runtime.Run {
	return &runtime.Run{User: "ann", ID: "chat", Credentials: runtime.Credentials{"key": key}}
}

func basic(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestEverySpellingIsRedactedInResults(t *testing.T) {
	for _, key := range []string{"hunter22", "sk-4f9c2a71e8b3d605a", `p&w/"4f 9c\2a+é`, "пароль", "???>>>~~~?"} {
		quoted, err := json.Marshal(key)
		must(t, err)
		spellings := []string{key, string(quoted[1 : len(quoted)-1]), url.QueryEscape(key), url.PathEscape(key)}
		for _, user := range []string{"", "a:", "an:", "ann:"} {
			spellings = append(spellings, basic(user+key), basic(user+key+":"), base64.RawURLEncoding.EncodeToString([]byte(user+key)))
		}
		for _, spelling := range spellings {
			text := "sent " + spelling + " twice: " + spelling
			res, err := newRig(t).with(returning("t", map[string]any{"n": 1, "text": text})).as(withKey(key)).call("t", `{}`)
			must(t, err)
			var got struct{ Text string }
			must(t, json.Unmarshal(res.JSON, &got))
			// These groups hold nothing of the key.
			if rest := strings.NewReplacer("YW5u", "", "YW46", "", "Og==", "").Replace(got.Text); rest != "sent [redacted] twice: [redacted]" {
				t.Errorf("%q as %q gave %s", key, spelling, res.JSON)
			}
		}
	}
}

func TestRedactedResultsStayJSON(t *testing.T) {
	run := &runtime.Run{Credentials: runtime.Credentials{"a": "secret-one", "b": "secret-two", "pin": "12345678", "user": "admin12"}}
	for given, want := range map[string]string{
		`["\u0073ecret-one","admin12","\"é"]`:            `["[redacted]","admin12","\"é"]`,
		`{"secret-one":1,"secret-two":{"secret-one":2}}`: `{"[redacted]":1,"[redacted]-2":{"[redacted]":2}}`,
		`[12345678,-1234567.8,true]`:                     `["[redacted]",-1234567.8,true]`,
		`"` + basic("KEY=secret-one\n") + `"`:            `"` + basic("KEY=[redacted]\n") + `"`,
	} {
		newRig(t).with(returning("t", json.RawMessage(given))).as(run).gives("t", `{}`, want)
	}
}

func TestRedactedResultsFitTheirSchema(t *testing.T) {
	link, number := returning("link", "https://example.com/?key=12345678"), returning("number", 12345678)
	link.OutputSchema, number.OutputSchema = []byte(`{"type":"string","format":"uri"}`), []byte(`{"type":"integer"}`)
	r := newRig(t).with(link, number).as(withKey("12345678"))
	r.gives("link", `{}`, `"https://example.com/?key=redacted"`)
	says(t, r.fails("number", `{}`, runtime.FailedInvalidResult), "must not be repeated", "redacted")
}

func echoingKey(mode runtime.Idempotence) runtime.Tool {
	tool := doing("t", func(ctx context.Context) (any, error) { return runtime.RunFrom(ctx).Credentials["key"], nil })
	tool.Idempotent, tool.Instance = mode, "eu"
	return tool
}

func TestResultsAreRedactedBeforeTheyAreShared(t *testing.T) {
	bothCaches(t, func(_ *testing.T, r rig) {
		r.as(withKey("key-of-ann")).gives("t", `{}`, `"[redacted]"`)
		if !r.as(&runtime.Run{User: "bob"}).gives("t", `{}`, `"[redacted]"`).Cached {
			r.t.Error("the result was not shared")
		}
	}, func() []runtime.Tool { return []runtime.Tool{echoingKey(runtime.IdempotentShared)} })
}

func TestOneCallersCredentialSpoilsNoOthersResult(t *testing.T) {
	tool := generated(t, "repeat")
	tool.Idempotent = runtime.IdempotentShared
	r := newRig(t).with(tool)
	for range 2 {
		r.as(withKey("production")).gives("repeat", `{"text":"production"}`, `"[redacted]"`)
		r.gives("repeat", `{"text":"production"}`, `"production"`)
	}
}

func TestAToolThatRevealsCredentials(t *testing.T) {
	tool := echoingKey(runtime.IdempotentShared)
	tool.RevealsCredentials = true
	store := mapStore{results: map[runtime.Key][]byte{}}
	for _, r := range []rig{newRig(t).with(tool), newRig(t, runtime.WithStore(store)).with(tool)} {
		r.as(withKey("key-of-ann")).gives("t", `{}`, `"key-of-ann"`)
		r.as(withKey("key-of-bob")).gives("t", `{}`, `"key-of-bob"`)
	}
	if len(store.results) > 0 {
		t.Errorf("the store has %s", store.results)
	}
}

func TestBasicAuthenticationIsRedactedInText(t *testing.T) {
	ctx := runtime.WithRun(t.Context(), withKey("hunter22"))
	if got := runtime.Redact(ctx, "refused Basic "+basic("an:hunter22")+"."); got != "refused Basic YW46[redacted]." {
		t.Error(got)
	}
}

func TestEachLibrarysEscapingIsRedacted(t *testing.T) {
	const key = "Tr0ub/4dor!+3 x="
	for _, spelling := range []string{
		(&url.URL{Path: key}).EscapedPath(),
		"Tr0ub%2f4dor!%2b3+x%3d",
		url.QueryEscape(url.QueryEscape(key)),
		`Tr0ub\/4dor!\u002B3 x\u003d`,
		`Tr0ub/4dor!\\u002b3 x=`,
		basic("id:" + url.QueryEscape(key))[len("aWQ6"):],
	} {
		res, err := newRig(t).with(returning("t", "sent "+spelling+" once")).as(withKey(key)).call("t", `{}`)
		must(t, err)
		if string(res.JSON) != `"sent [redacted] once"` {
			t.Errorf("%q gave %s", spelling, res.JSON)
		}
	}
}

func TestAnInvalidResultShowsNoPartOfACredential(t *testing.T) {
	const key = "hunter2 hunter2"
	for padding := 40; padding < 70; padding++ {
		tool := returning("t", strings.Repeat("x", padding)+key)
		tool.OutputSchema = []byte(`{"type":"integer"}`)
		_, err := newRig(t).with(tool).as(withKey(key)).call("t", `{}`)
		if !errors.Is(err, runtime.ErrInvalidResult) || strings.Contains(err.Error(), "xh") {
			t.Errorf("after %d bytes: %v", padding, err)
		}
	}
}

func TestAGuessAtACredentialIsNotConfirmed(t *testing.T) {
	const key = "eyJhbGciOiJIUzI1NiJ9.secret"
	ctx := runtime.WithRun(t.Context(), withKey(key))
	if guess := key[:len(key)-1] + "…"; runtime.Redact(ctx, guess) != guess {
		t.Errorf("%q gave %q", guess, runtime.Redact(ctx, guess))
	}
}
