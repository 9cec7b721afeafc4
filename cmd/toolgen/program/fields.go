package program

import (
	"bytes"
	"context"
	"os"
	"time"

	"github.com/natefinch/atomic"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
	"github.com/toolgen/toolgen/runtime"
)

// watchFields follows the fields file. If that is bad when the program is
// started again, the last good one serves until it is mended.
func watchFields(ctx context.Context, reg *runtime.Registry, j *job.Job) error {
	if j.KeptFields == "" {
		return reg.WatchFields(ctx, j.FieldsFile)
	}
	reg.OnChange(func() {
		err := atomic.WriteFile(j.KeptFields, bytes.NewReader(reg.Fields()))
		if err != nil && ctx.Err() == nil {
			reg.Logger().Warn("the dynamic fields cannot be kept for a reload", "error", err)
		}
	})
	refused := reg.WatchFields(ctx, j.FieldsFile)
	if refused == nil {
		return nil
	}
	kept, err := os.ReadFile(j.KeptFields)
	if err != nil || reg.SetFields(kept) != nil {
		return refused
	}
	reg.Logger().Error("dynamic fields were refused; the last good ones serve", "error", refused)
	go func() {
		for range time.Tick(time.Second) {
			if ctx.Err() != nil || reg.WatchFields(ctx, j.FieldsFile) == nil {
				return
			}
		}
	}()
	return nil
}
