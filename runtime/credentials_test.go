package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func TestCredentialsNeverShow(t *testing.T) {
	const mark = "hunter"
	for _, secret := range []string{mark + "2", mark + `/a b+"c"~é`, "+/" + mark, mark + strings.Repeat("0123456789", 40)} {
		run := &runtime.Run{User: "ann", Credentials: runtime.Credentials{"token": secret}}
		leak := fmt.Errorf("%s %q %s %s", secret, secret, url.QueryEscape(secret), url.PathEscape(secret))
		quoted, err := json.Marshal(secret)
		must(t, err)
		confirmed := echo("confirmed", "")
		confirmed.Confirm = true
		misfit := doing("misfit", func(context.Context) (any, error) { return secret, nil })
		misfit.OutputSchema = []byte(`{"type":"integer"}`)
		var shown strings.Builder
		r := newRig(t, runtime.WithApprover(func(context.Context, runtime.Approval) (bool, error) { return false, leak })).with(
			confirmed, misfit,
			doing("fails", func(ctx context.Context) (any, error) {
				runtime.ReportProgress(ctx, runtime.Progress{Message: secret})
				return nil, leak
			}),
			doing("panics", func(context.Context) (any, error) { panic(leak) }),
			echo("guarded", "").WithPrepare(func(context.Context, *runtime.Spec) error { return leak }),
			echo("order", orderSchema).WithPrepare(edit(func(s *runtime.Spec) {
				s.Describe(secret)
				s.Param("tags").Default([]string{secret}).Items().Describe(secret).Enum(secret, "a")
			})),
		).in(runtime.WithProgress(t.Context(), func(p runtime.Progress) { shown.WriteString(p.Message) })).as(run)

		for _, c := range [][2]string{
			{"confirmed"}, {"misfit"}, {"fails"}, {"panics"}, {"guarded"}, {secret},
			{"order", `{"count":` + string(quoted) + `}`}, {"order", `{` + string(quoted) + `:1}`},
		} {
			_, err := r.call(c[0], c[1])
			if err == nil {
				t.Fatal(c, "did not fail")
			}
			fmt.Fprintf(&shown, "%+v\n", err)
			if bad, ok := errors.AsType[*runtime.ArgumentError](err); ok {
				fmt.Fprintln(&shown, bad.Problems)
			}
		}
		def, err := r.Definition(r.ctx, "order")
		must(t, err)
		must(t, json.NewEncoder(&shown).Encode([]any{def, run}))
		fmt.Fprintf(&shown, "%v %+v %#v %s", run, *run, run, r.log)
		slog.New(slog.NewJSONHandler(&shown, nil)).Info("", "run", run, "credentials", run.Credentials)
		for line := range strings.Lines(shown.String()) {
			if strings.Contains(line, mark) {
				t.Errorf("%q shows in %.300s", secret, line)
			}
		}
	}
}

func TestShortCredentials(t *testing.T) {
	r := newRig(t).as(&runtime.Run{Credentials: runtime.Credentials{"pin": "1234", "user": "admin", "none": ""}}).with(
		doing("fails", func(context.Context) (any, error) { return nil, errors.New("admin:1234 is no administrator of 12345") }),
		echo("grant", `{"properties":{"role":{"type":"string"}}}`).WithPrepare(edit(func(s *runtime.Spec) { s.Param("role").Enum("admin") })))
	says(t, r.fails("fails", `{}`, runtime.FailedTool), "[redacted]:[redacted] is no administrator of 12345")
	r.gives("grant", `{"role":"admin"}`, `{"role":"admin"}`)
}

func TestAHooksCredentialBecomesNoOtherValue(t *testing.T) {
	const schema = `{"properties":{"a":{"type":"string"},"b":{"type":"string","default":"x"},"c":{"type":"string"}}}`
	r := newRig(t).as(withKey("acme-corp")).with(echo("t", schema).WithPrepare(edit(func(s *runtime.Spec) {
		s.Param("a").Enum("acme-corp", "public")
		s.Param("b").Default("acme-corp")
		s.Param("c").Pattern("^acme-corp/")
	})))
	r.shows("t", "/inputSchema/properties/a/enum", `["public"]`)
	_ = r.refuses("t", `{}`, "/b")
	_ = r.refuses("t", `{"b":"x","c":"r/"}`, "/c")
}
