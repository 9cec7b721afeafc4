// Package filestore records pending calls in a directory, so that they outlast the process with no server to run.
//
// Processes on one machine may share the directory, as they do during a restart. It must be on a
// local disk, and must never be restored from a backup, which would bring answered calls back.
package filestore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

// A Store is a [runtime.PendingStore] in a directory. It has a folder for each
// Run and a file for each call. It holds nothing open, and so needs no closing.
type Store struct {
	dir string
	mu  sync.Mutex // keeps goroutines from each holding a thread while they wait for the lock file
}

var _ runtime.PendingStore = (*Store)(nil)

// Open returns the store in dir, which it makes if need be.
func Open(dir string) (*Store, error) {
	if dir == "" {
		return nil, errors.New("filestore: the directory needs a name")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	s := &Store{dir: dir}
	if err := os.MkdirAll(s.runsDir(), 0o700); err != nil {
		return nil, fmt.Errorf("filestore: %w", err)
	}
	if err := s.locked(s.sweep); err != nil {
		return nil, err
	}
	return s, nil
}

// runsDir is a folder of the store's own, so that a sweep removes nothing else that dir holds.
func (s *Store) runsDir() string { return filepath.Join(s.dir, "pending-runs") }

func (s *Store) path(key runtime.PendingKey) string {
	return filepath.Join(s.runsDir(), key.Run, key.ID)
}

// LoadPending implements [runtime.PendingStore].
func (s *Store) LoadPending(_ context.Context, key runtime.PendingKey) (record []byte, err error) {
	err = s.locked(func(*usage) (err error) {
		record, err = readRecord(s.path(key))
		return err
	})
	return record, err
}

// SwapPending implements [runtime.PendingStore]. The change is on the disk when it returns.
func (s *Store) SwapPending(_ context.Context, change runtime.PendingChange) (swapped bool, err error) {
	path := s.path(change.Key)
	err = s.locked(func(u *usage) error {
		held, err := readRecord(path)
		if err != nil || !bytes.Equal(held, change.Old) {
			return err
		}
		total := u.Bytes - diskSize(int64(len(held))) + diskSize(int64(len(change.New)))
		if total > int64(change.Limit) {
			return runtime.ErrPendingFull
		}
		if err := s.write(path, change.New, change.Until); err != nil {
			return err
		}
		u.Bytes, swapped = total, true
		return nil
	})
	return swapped && err == nil, err
}

// ForgetPending implements [runtime.PendingStore].
func (s *Store) ForgetPending(_ context.Context, run string) error {
	return s.locked(func(u *usage) error {
		_, removed, err := prune(filepath.Join(s.runsDir(), run), func(fs.FileInfo) bool { return true })
		u.Bytes -= removed
		if err != nil || removed == 0 {
			return err
		}
		return syncDir(s.runsDir())
	})
}

func readRecord(path string) ([]byte, error) {
	record, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return record, err
}

// write replaces a record whole. The file's modification time is when it is to be dropped.
func (s *Store) write(path string, record []byte, until time.Time) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	draft := filepath.Join(s.dir, "pending-draft") // only the holder of the lock writes it
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(record)
	err = errors.Join(err, os.Chtimes(draft, time.Time{}, until), file.Sync(), file.Close())
	if err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	// Without this, a power cut could undo an answer after its call has run.
	return errors.Join(syncDir(folder), syncDir(s.runsDir()))
}
