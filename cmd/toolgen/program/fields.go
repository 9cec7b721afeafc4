package program

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"sync"
	"time"

	"github.com/natefinch/atomic"

	"github.com/toolgen/toolgen/cmd/toolgen/internal/job"
	"github.com/toolgen/toolgen/runtime"
)

// keptFields is what one program leaves for the next.
type keptFields struct {
	InForce []byte // from the fields file, or from the playground
	File    []byte // what the fields file held at that time
}

// watchFields follows the fields file, if there is one, and takes over the last program's
// fields unless the file has changed since. If the file is bad, those serve until it is mended.
func watchFields(ctx context.Context, reg *runtime.Registry, j *job.Job) error {
	var refused error
	if j.FieldsFile != "" {
		refused = reg.WatchFields(ctx, j.FieldsFile)
	}
	if j.KeptFields == "" {
		return refused
	}
	kept, found := readKeptFields(j)
	switch {
	case refused != nil:
		if !found || reg.SetFields(kept.InForce) != nil {
			return refused
		}
		reg.Logger().Error("dynamic fields were refused; the last good ones serve", "error", refused)
		go watchOnceMended(ctx, reg, j.FieldsFile)
	case found && bytes.Equal(kept.File, readFieldsFile(j)):
		// Fields that are refused stay kept, for a later build that takes them again.
		if err := reg.SetFields(kept.InForce); err != nil {
			reg.Logger().Error("the dynamic fields that were applied do not fit this build", "error", err)
		}
	default:
		writeKeptFields(ctx, reg, j)
	}
	keepChanges(ctx, reg, j)
	return nil
}

func watchOnceMended(ctx context.Context, reg *runtime.Registry, path string) {
	for range time.Tick(time.Second) {
		if ctx.Err() != nil || reg.WatchFields(ctx, path) == nil {
			return
		}
	}
}

// keepChanges writes the fields down each time that they change.
func keepChanges(ctx context.Context, reg *runtime.Registry, j *job.Job) {
	var mu sync.Mutex
	last := reg.Fields()
	reg.OnChange(func() {
		mu.Lock()
		defer mu.Unlock()
		if now := reg.Fields(); !bytes.Equal(now, last) {
			last = now
			writeKeptFields(ctx, reg, j)
		}
	})
}

func readKeptFields(j *job.Job) (kept keptFields, found bool) {
	text, err := os.ReadFile(j.KeptFields)
	found = err == nil && json.Unmarshal(text, &kept) == nil
	return kept, found
}

func writeKeptFields(ctx context.Context, reg *runtime.Registry, j *job.Job) {
	text, _ := json.Marshal(keptFields{InForce: reg.Fields(), File: readFieldsFile(j)}) // bytes always encode
	err := atomic.WriteFile(j.KeptFields, bytes.NewReader(text))
	if err != nil && ctx.Err() == nil {
		reg.Logger().Warn("the dynamic fields cannot be kept for a reload", "error", err)
	}
}

// readFieldsFile returns nil if there is no file. Registry.WatchFields reports one that cannot be read.
func readFieldsFile(j *job.Job) []byte {
	text, _ := os.ReadFile(j.FieldsFile)
	return text
}
