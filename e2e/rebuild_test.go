package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestOneClickRunsOnceThroughARebuild(t *testing.T) {
	m, p := serveModule(t, "slow")
	p.click("#call")
	eventually(t, "the call to start", func() bool { return m.runs("slow") > 0 })
	m.save("Hello", "Howdy")
	p.callEnds()
	m.ran("slow", 1)
	p.shows("#status", "interrupted")
	p.shows("#result", "may have run")
}

func TestOneClickRunsOnceIfTheToolExits(t *testing.T) {
	m, p := serveModule(t, "quit")
	p.click("#call")
	p.callEnds()
	m.ran("quit", 1)
	p.shows("#status", "interrupted")

	p.show("greet")
	p.fill(input("name"), "Ann"+kb.Enter)
	p.shows("#result", "Hello, Ann")
	m.ran("quit", 1)
}

func TestThePageFollowsEachBuild(t *testing.T) {
	m, p := serveModule(t, "greet")
	p.fill(input("name"), "Ann")

	m.save(`"Hello, " + name`, `"Hello, " + nobody`)
	p.shows("#build-reason", "tools.go:22")
	p.shows("#build-reason", "undefined: nobody")
	p.click("#call")
	p.shows("#result", "Hello, Ann")
	p.shows("#status", "old build")
	p.shows("#caveats", "last good build")
	p.screenshot("failed-build")

	m.save("nobody", "name", "tool confirm", "tool confrim")
	p.shows("#build-reason", "confrim")
	p.reload()
	p.shows("#build-reason", "confrim")

	m.save("confrim", "confirm", "// Quit ends", "func init() { panic(\"no database\") }\n\n// Quit ends")
	p.shows("#build-reason", "panic: no database")
	p.click("#call")
	p.shows("#result", "Hello, Ann")

	release := m.holdBuilds()
	m.save(`panic("no database")`, "", "(name string)", "(name string, loud *bool)", "Hello", "Howdy")
	p.shows("#building", "building")
	release()
	p.shows(input("loud"), "")
	p.lacks("#building")
	p.lacks("#build-failure")
	p.shows("#caveats", "an earlier build")
	p.click("#call")
	p.shows("#result", "Howdy, Ann")
	p.lacks("#caveats li")
}

func TestAppliedFieldsOutliveARebuild(t *testing.T) {
	m, p := serveModule(t, "submit")
	p.click("#tab-fields")
	p.shows("#fields", `"version"`)
	p.fill("#field-name", "desk"+kb.Enter)
	p.click("#fields-apply")
	p.shows("#fields-status", "Applied.")

	m.save("takes dynamic fields", "takes any fields")
	p.shows("#tool-description", "takes any fields")
	p.click("#tab-call")
	p.shows(field("desk")+" .badge", "dynamic")
	p.click("#tab-fields")
	p.shows("#fields", "desk")

	// A build that cannot take them does not have them, and the page says so.
	m.save("Submit", "Send")
	p.show("send")
	p.shows("#fields-status", "Not applied")
	p.shows("#fields", "desk")
	m.save("Send", "Submit")
	p.show("submit")
	p.click("#tab-call")
	p.shows(field("desk")+" .badge", "dynamic")
}

func TestWhatWasTypedOutlivesARename(t *testing.T) {
	m, p := serveModule(t, "greet")
	p.fill(input("name"), "Ann")
	p.fill("#run-user", "bob")
	p.show("erase")
	p.click("#call")
	p.shows("#approval-tool", "erase")

	m.save("Greet", "Welcome")
	p.lacks("#approval")
	p.shows("#result", "before you answered")
	m.ran("erase", 0)
	p.show("welcome")
	p.sends(`{"name":"Ann"}`)

	m.save("Welcome", "Hail")
	p.shows("#tool-name", "hail")
	p.shows("#renamed", "welcome is gone")
	p.reload()
	p.shows(input("name"), "Ann")
	p.shows("#run-user", "bob")
}
