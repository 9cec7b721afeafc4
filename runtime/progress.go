package runtime

import "context"

// Progress says how far a running call has come.
type Progress struct {
	Done    float64
	Total   float64 // 0 if it is not known
	Message string
}

type progressKey struct{}

// WithProgress returns a context whose calls send their progress to report. It
// is called on the tool's goroutine, so by several at once under CallAll.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ReportProgress tells the caller, if it listens, how far the tool has come.
func ReportProgress(ctx context.Context, p Progress) {
	if report, _ := ctx.Value(progressKey{}).(func(Progress)); report != nil && ctx.Err() == nil {
		p.Message = Redact(ctx, p.Message)
		report(p)
	}
}

// progressUntilDone keeps work that outlives its caller from reporting to that caller.
func progressUntilDone(caller context.Context) context.Context {
	if caller.Value(progressKey{}) == nil {
		return caller
	}
	return WithProgress(caller, func(p Progress) { ReportProgress(caller, p) })
}
