package summary

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var long = strings.Repeat("and so on ", 45)

// whole stands for a comment that is kept as it is.
const whole = "="

func run(t *testing.T, cut func(string) string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		comment, want := c[0], c[1]
		if want == whole {
			want = comment
		}
		if got := cut(comment); got != want {
			t.Errorf("%q\n got %q\nwant %q", comment, got, want)
		}
	}
}

func TestWhereASentenceEnds(t *testing.T) {
	run(t, Argument, [][2]string{
		{"", ""},
		{"The name", whole},
		{"The name. It is shown in lists.", "The name."},
		{"name is the name. lists show it.", "name is the name."},
		{"A colour, e.g. Red or Blue. Lists show it.", "A colour, e.g. Red or Blue."},
		{"A U.S. State vs. A province. Lists show it.", "A U.S. State vs. A province."},
		{"Files, links etc. to attach. Lists show them.", "Files, links etc. to attach."},
		{"Files, links etc. Lists show them.", "Files, links etc."},
		{"A rule (one per line. Order counts) to apply. Lists show it.", "A rule (one per line. Order counts) to apply."},
		{"A share in [0, 1) of all. Lists show it.", "A share in [0, 1) of all."},
		{"A sad face :( to send. Lists show it.", "A sad face :( to send."},
		{`A text such as "Stop. Now" to send. Lists show it.`, `A text such as "Stop. Now" to send.`},
		{"A path, where `. ` or \".\" is here. Lists show it.", "A path, where `. ` or \".\" is here."},
		{`It says "Stop." Lists show it.`, `It says "Stop."`},
		{"A mask with * or ? as wildcards. Lists show it.", "A mask with * or ? as wildcards."},
		{"Version 1.2 of a.b.c. Lists show it.", "Version 1.2 of a.b.c."},
		{"The name\n\nLists show it.", "The name"},
		{"城市名称。会显示在列表中。", "城市名称。"},
		{"城市名称（如北京。不含省份）！会显示在列表中。", "城市名称（如北京。不含省份）！"},
		{"「止まれ。」と言う文。一覧に出る。", "「止まれ。」と言う文。"},
		{"The bucket that you want to\n\nempty. Lists show it.", "The bucket that you want to empty."},
	})
}

func TestWhatIsKept(t *testing.T) {
	run(t, Argument, [][2]string{
		{"The order. Lists show it. Possible values are: asc, desc. Default is asc.", "The order. Possible values are: asc, desc. Default is asc."},
		{"The wait. Servers differ. Measured in seconds.", "The wait. Measured in seconds."},
		{"The day\n\nFormat: YYYY-MM-DD", "The day. Format: YYYY-MM-DD"},
		{"The ID. Set by the system. Read-only.", "The ID. Read-only."},
		{"The size. Must be at least 1.", whole},
		{"The size. The default depends on the disk " + long + ".", "The size."},
		{"Optional. The label. Lists show it.", "Optional. The label."},
		{"The host.\n\nDeprecated: use URL.", "The host. Deprecated: use URL."},
		{"The host.\n\nDeprecated: it was slow " + long + ".", "The host. Deprecated."},
		{"Deprecated.\n\nDeprecated: Marked as deprecated in a/b.proto.", "Deprecated."},
		{"The path. More info: https://example.com/format", "The path."},
		{"The path More info: https://example.com/a", "The path"},
		{"The path (for more details, see the manual) to read.", whole},
		{"API docs: https://example.com/a", ""},
		{"Note: it is slow.\n\nThe filter. Lists show it.", "The filter."},
		{"Note: it is slow.", whole},
		{"The mode. Valid options are:\n\n\tfast - Skips checks. Risky.\n\tsafe - Checks all.", "The mode. Valid options are: fast - Skips checks; safe - Checks all."},
		{"The mode.\n\n- fast: skips " + long + "\n- safe: checks", "The mode. fast, safe."},
		{"The mode.\n\n- Small disks are quick.\n- Large disks are slow.", "The mode."},
		{"One of:\n\n- a\n- b", "One of: a; b."},
		{"超时时间。由服务端决定。单位：秒。默认为 30。", "超时时间。单位：秒。默认为 30。"},
	})
	run(t, Result, [][2]string{{"The wait. Defaults to 5. Must be positive. In seconds.", "The wait. In seconds."}})
}

func TestMethod(t *testing.T) {
	run(t, Method, [][2]string{
		{"List lists issues. If all is set, of every owner.\n\nAPI docs: https://example.com/a", "List lists issues. If all is set, of every owner."},
		{"List lists issues. It pages " + long + ".", "List lists issues."},
		{"Get a user.\n\nReturns 404 for none.\n\n- id: which", "Get a user."},
		{"Deletes a file.\n\nIt needs a key. This cannot be undone.", "Deletes a file. This cannot be undone."},
		{"Important notice: it ends soon.\n\nThis change affects Europe.\n\nSets the owner.", "Sets the owner."},
		{"This operation is not supported for folders.\n\nThis action copies a file.", "This action copies a file."},
		{"When it is new, it is slow.\n\nSets the state.", "Sets the state."},
		{"If it exists, remove it.\n\nA key is needed.", "If it exists, remove it."},
	})
}

func TestGoOnlySentences(t *testing.T) {
	run(t, func(comment string) string { return WithoutRole(comment, "Args") }, [][2]string{
		{"Args is the parameter struct of Search.", ""},
		{"Args are the arguments of the search tool. Send a or b.\n\n- a\n- b", "Send a or b.\n\n- a\n- b"},
		{"Args specifies the optional parameters to the Issues.List and Issues.Get methods.", ""},
		{"An Args holds the response from files.list", ""},
		{"Args holds the parameters.", ""},
		{"Args holds the options for resizing.", whole},
		{"Args is the result of Search, newest first.", whole},
		{"Other is the parameter struct of Search.", whole},
	})
	run(t, func(comment string) string { return AtRoot(comment, "Span") }, [][2]string{
		{"A Span is a stretch of time. Both ends count.", "Both ends count."},
		{"Span is a stretch whose start must be before its end.", whole},
		{"Span has:\n\n- a start", whole},
		{"When to look.", whole},
	})
}

func FuzzSummaries(f *testing.F) {
	f.Add("A (b. c) \"d.\" 城。 One of:\n\n- x: y\n```\nz\n```")
	f.Fuzz(func(t *testing.T, comment string) {
		for _, got := range []string{Argument(comment), Method(comment), AtRoot(comment, "A")} {
			if utf8.ValidString(comment) && !utf8.ValidString(got) {
				t.Errorf("%q is cut inside a character: %q", comment, got)
			}
		}
	})
}

func TestWithoutContext(t *testing.T) {
	run(t, WithoutContext, [][2]string{
		{"It gets a user with a custom context.", "It gets a user."},
		{"It gets all using a context, page by page.", "It gets all, page by page."},
		{"It gets a user with a custom context Scopes apply.", "It gets a user. Scopes apply."},
		{"It gets a diff with context lines.", whole},
	})
}

func TestWithoutFields(t *testing.T) {
	run(t, func(text string) string { return WithoutFields(text, []string{"File", "file"}) }, [][2]string{
		{"A File or a message. One of FileID and Text must be set. In UTF-8.", "A File or a message. In UTF-8."},
		{"A reference. `file` must be set.", "A reference."},
		{"A reference. It must be to a file.", whole},
	})
}
