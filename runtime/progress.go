package runtime

import "context"

// Progress says how far a running call has come.
type Progress struct {
	Done    float64
	Total   float64 // 0 if it is not known
	Message string
}

// WithProgress returns a context whose calls send their progress to report. It
// is called on the tool's goroutine, or for a cached tool on the caller's, and so
// by several at once under CallAll.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	c := CallerFrom(ctx)
	c.progress = report
	if report != nil && c.hasCredentials() {
		// A nested call may have another Run, and so not know this one's credentials.
		c.progress = func(p Progress) {
			p.Message = Redact(ctx, p.Message)
			report(p)
		}
	}
	return WithCaller(ctx, c)
}

// ReportProgress tells the caller, if it listens, how far the tool has come.
func ReportProgress(ctx context.Context, p Progress) {
	if report := callerOf(ctx).progress; report != nil && ctx.Err() == nil {
		p.Message = Redact(ctx, p.Message)
		report(p)
	}
}

// WantsProgress reports whether the caller listens to [ReportProgress].
func WantsProgress(ctx context.Context) bool { return callerOf(ctx).progress != nil }
