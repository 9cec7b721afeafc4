package filestore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/toolgen/toolgen/runtime"
)

const (
	sweepInterval = 10 * time.Minute
	blockBytes    = 4096
)

// A usage is what the lock file holds. A crash may leave it wrong until the next sweep, which counts again.
type usage struct {
	Bytes int64     `json:"bytes"`
	Swept time.Time `json:"swept"`
}

// diskSize is the space that a record of this size takes: whole blocks, and one more for its folder.
func diskSize(size int64) int64 {
	if size == 0 {
		return 0
	}
	return (size+blockBytes-1)/blockBytes*blockBytes + blockBytes
}

// locked calls do while no other goroutine or process uses the store, and keeps what it makes of the usage.
func (s *Store) locked(do func(*usage) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	file, err := lockedfile.OpenFile(filepath.Join(s.dir, "pending-lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("filestore: %w", err)
	}
	defer file.Close()

	var before usage
	if json.NewDecoder(file).Decode(&before) != nil {
		before = usage{} // it is new or was cut short, so a sweep is due
	}
	after := before
	if time.Since(after.Swept).Abs() > sweepInterval {
		err = s.sweep(&after)
	}
	if err == nil {
		err = do(&after)
	}
	if after != before {
		// A failure here must not undo an answer, and costs only a count that the next sweep mends.
		_ = json.NewEncoder(io.NewOffsetWriter(file, 0)).Encode(after)
	}
	if err != nil && !errors.Is(err, runtime.ErrPendingFull) {
		return fmt.Errorf("filestore: %w", err)
	}
	return err
}

// sweep removes the records that are past their time, and counts the others.
func (s *Store) sweep(u *usage) error {
	runs, err := os.ReadDir(s.runsDir())
	if err != nil {
		return err
	}
	counted := usage{Swept: time.Now()}
	isPast := func(record fs.FileInfo) bool { return record.ModTime().Before(counted.Swept) }
	for _, run := range runs {
		if !run.IsDir() {
			continue
		}
		kept, _, err := prune(filepath.Join(s.runsDir(), run.Name()), isPast)
		if err != nil {
			return err
		}
		counted.Bytes += kept
	}
	*u = counted
	return nil
}

// prune removes the records of one Run for which drop is true, and its folder if none is left. It returns their sizes.
func prune(folder string, drop func(fs.FileInfo) bool) (kept, removed int64, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, 0, nil
	}
	if err != nil {
		return 0, 0, err
	}
	for _, entry := range entries {
		record, err := entry.Info()
		if err != nil {
			return kept, removed, err
		}
		if !drop(record) {
			kept += diskSize(record.Size())
			continue
		}
		if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil {
			return kept, removed, err
		}
		removed += diskSize(record.Size())
	}
	if kept == 0 {
		err = os.Remove(folder)
	}
	return kept, removed, err
}

// syncDir puts a folder's entries on the disk. Windows has no way to ask for that.
func syncDir(path string) error {
	if goruntime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
