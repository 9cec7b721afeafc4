package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/provider"
)

// A chat is all that a replica needs to go on with a conversation.
type chat struct {
	Messages []json.RawMessage `json:"messages"`
	// Waiting is the model's last turn, for as long as one of its calls waits for a manager.
	Waiting *provider.Waiting `json:"waiting,omitempty"`
}

// A chatStore stands in for a real service's database. It keeps one file for each Run,
// so a tenant cannot name another's chat. Each method works on the chat of its context's Run.
type chatStore struct{ dir string }

func (s chatStore) path(ctx context.Context) string {
	return filepath.Join(s.dir, runtime.RunFrom(ctx).Digest()+".json")
}

// load returns an empty chat if none was saved.
func (s chatStore) load(ctx context.Context) (*chat, error) {
	var c chat
	data, err := os.ReadFile(s.path(ctx))
	if errors.Is(err, fs.ErrNotExist) {
		return &c, nil
	}
	if err != nil {
		return nil, err
	}
	return &c, json.Unmarshal(data, &c)
}

func (s chatStore) save(ctx context.Context, c *chat) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return atomic.WriteFile(s.path(ctx), bytes.NewReader(data))
}

// withLock gives the chat to one replica at a time. The lock of a process that dies is released.
func (s chatStore) withLock(ctx context.Context, use func(*chat) error) error {
	lock := flock.New(s.path(ctx) + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	c, err := s.load(ctx)
	if err != nil {
		return err
	}
	return use(c)
}
