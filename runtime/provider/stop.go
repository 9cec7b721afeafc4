package provider

import (
	"cmp"
	"errors"
	"slices"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// A Stop says why the model's turn ended. Calls run only after [Called].
type Stop string

// The ways in which a turn ends.
const (
	Answered  Stop = "answered"  // the model has finished, and waits for nothing
	Called    Stop = "called"    // it waits for the results of its calls
	Paused    Stop = "paused"    // the service wants the conversation back, to go on
	CutOff    Stop = "cut off"   // it ran out of tokens, or a call is only partly there
	Malformed Stop = "malformed" // the service could not read what the model wrote
	Failed    Stop = "failed"    // any other reason, or a stream that broke off
	Refused   Stop = "refused"   // the model declined, or a filter stepped in
)

// bySeverity lists the stops from the mildest. If a response gives several reasons, the most severe one counts.
var bySeverity = []Stop{Answered, Called, Paused, CutOff, Malformed, Failed, Refused}

// A StopError reports a turn that is neither an answer nor a set of calls that may run.
type StopError struct {
	Provider string
	Stop     Stop
	// Reason is the service's own name for it, such as "max_tokens", and Detail is its explanation. Either may be empty.
	Reason, Detail string
}

func (e *StopError) Error() string {
	text := e.Provider + ": the model's turn " + e.Stop.phrase() + " (" + cmp.Or(e.Reason, "no reason given") + ")"
	if e.Detail != "" {
		text += ": " + e.Detail
	}
	return text
}

func (s Stop) phrase() string {
	if s == Failed {
		return "failed"
	}
	return "was " + string(s)
}

// notRun is what the model is told of each call in a turn that ended with s.
func (s Stop) notRun() error {
	text := "the call did not run, because the turn " + s.phrase()
	switch s {
	case CutOff:
		text += ": send it again, with shorter arguments or fewer calls"
	case Paused, Malformed:
		text += ": send it again"
	}
	return errors.New(text)
}

// stopReasons are one service's reasons. Any that is not listed is [Failed].
type stopReasons map[string]Stop

// readStop reads a stop reason. Null and "" are none: they are what a stream has until it ends.
func (r *reply) readStop(in *rawjson.Reader, known stopReasons) {
	r.isBody = true
	reason := in.Text()
	if reason != "" {
		r.ended = true
		r.setStop(cmp.Or(known[reason], Failed), reason)
	}
}

// setStop records why the turn ended, unless something worse is known already.
func (r *reply) setStop(stop Stop, reason string) {
	if slices.Index(bySeverity, stop) > slices.Index(bySeverity, r.stop) {
		r.stop, r.reason = stop, reason
	}
}

// reconcileStop corrects the stop by whether the message has calls. A bare message has
// no reason and is taken to be complete, whereas a body has to say that it is.
func (r *reply) reconcileStop() {
	switch {
	case r.isBody && !r.ended && r.stop != Refused:
		r.stop, r.reason = Failed, ""
		r.detail = cmp.Or(r.detail, "the response does not say that it ended, as when a stream breaks off")
	case len(r.calls) > 0 && (r.stop == "" || r.stop == Answered):
		r.stop = Called
	case len(r.calls) == 0 && r.stop == Called:
		r.stop, r.detail = Malformed, "it has no call"
	case r.stop == "":
		r.stop = Answered
	}
}
