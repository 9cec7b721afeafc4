package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/toolgen/toolgen/runtime"
)

func named(names ...string) (tools []runtime.Tool) {
	for _, name := range names {
		tools = append(tools, echo(name, ""))
	}
	return tools
}

func TestNearNames(t *testing.T) {
	r := newRig(t).with(named("get_weather", "get_weathers", "search", "issues_list", "pulls_list")...)
	for name, want := range map[string]string{
		"getWeather":             `; did you mean "get_weather"?`,
		"get.weather":            `; did you mean "get_weather"?`,
		"get_wether":             `; did you mean "get_weather"?`,
		"functions.search":       `; did you mean "search"?`,
		"default_api:serach":     `; did you mean "search"?`,
		"mcp__assistant__search": `; did you mean "search"?`,
		"list":                   `; did you mean "issues_list" or "pulls_list"?`,
		"delete_everything":      "",
		"":                       "",
	} {
		if err := r.fails(name, `{}`, runtime.FailedUnknownTool); err.Error() != fmt.Sprintf("unknown tool %q%s", name, want) {
			t.Error(err)
		}
	}
}

func TestNearNamesGiveNoToolAway(t *testing.T) {
	secrets := named("delete_user", "delete_usr")
	hide := runtime.WithPrepare(func(_ context.Context, s *runtime.Spec) error {
		if s.Name() != "delete_users" {
			return runtime.ErrHidden
		}
		return nil
	})
	subset := newRig(t).with(secrets...).with(named("delete_users")...)
	subset.Registry = subset.Subset("delete_users")
	for _, r := range []rig{newRig(t).with(named("delete_users")...), newRig(t, hide).with(secrets...).with(named("delete_users")...), subset} {
		for _, name := range []string{"delete_user", "deleteUser"} {
			want := fmt.Sprintf(`unknown tool %q; did you mean "delete_users"?`, name)
			if err := r.fails(name, `{}`, runtime.FailedUnknownTool); err.Error() != want {
				t.Error(err)
			}
		}
	}
}

func TestMiddlewareRefusalHasRedactedProblems(t *testing.T) {
	const secret = "sk-live-0123456789"
	refuse := runtime.WithMiddleware(func(runtime.Handler) runtime.Handler {
		return func(context.Context, runtime.Request) (runtime.Result, error) {
			problem := runtime.Problem{Path: "/" + secret, Message: "is not open to " + secret}
			return runtime.Result{}, &runtime.ArgumentError{Tool: "t", Problems: []runtime.Problem{problem}}
		}
	})
	ctx := runtime.WithRun(t.Context(), &runtime.Run{Credentials: runtime.Credentials{"key": secret}})
	_, err := runtime.NewRegistry(refuse).Call(ctx, "t", nil)
	refusal, ok := errors.AsType[*runtime.ArgumentError](err)
	want := runtime.Problem{Path: "/[redacted]", Message: "is not open to [redacted]"}
	if !ok || len(refusal.Problems) != 1 || refusal.Problems[0] != want {
		t.Errorf("the error is %v, and its refusal %#v", err, refusal)
	}
}
