package filestore_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/filestore"
	"github.com/toolgen/toolgen/runtime/internal/pendingtest"
)

func open(t *testing.T, dir string) runtime.PendingStore {
	t.Helper()
	store, err := filestore.Open(dir)
	pendingtest.Want(t, err, nil)
	return store
}

func TestStore(t *testing.T) {
	pendingtest.Run(t, func(t *testing.T) []runtime.PendingStore {
		dir := t.TempDir()
		return []runtime.PendingStore{open(t, dir), open(t, dir)}
	})
}

func TestCallsOutlastARestart(t *testing.T) {
	dir, ctx := filepath.Join(t.TempDir(), "new"), pendingtest.As(t, "u1")
	start := func() *pendingtest.Service { return pendingtest.NewService(t, runtime.Limits{}, open(t, dir)) }
	p, lost := start().Pay(ctx, `{"n":1}`), start().Pay(ctx, `{"n":2}`)
	start().Approves(ctx, p)
	start().Refuses(ctx, p, runtime.ErrAnswered, 0)

	running := start()
	pendingtest.Want(t, os.RemoveAll(dir), nil)
	running.Refuses(ctx, lost, runtime.ErrPendingStore, 0)
	start().Refuses(ctx, lost, runtime.ErrUnknownPending, 0)
}

func TestOldRecordsAreRemoved(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		s := pendingtest.NewService(t, runtime.Limits{PendingTime: time.Hour, PendingBytes: 10_000}, open(t, dir))
		s.Pay(pendingtest.As(t, "u1"), `{}`)
		time.Sleep(24 * time.Hour)
		_, err := s.Replicas[0].Call(t.Context(), "pay", nil)
		pendingtest.Want(t, err, runtime.ErrPendingFull)
		time.Sleep(2 * time.Hour)
		s.Pay(pendingtest.As(t, "u2"), `{}`)
	})
	if runs, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(runs) != 1 {
		t.Errorf("the folders are %q", runs)
	}
}
