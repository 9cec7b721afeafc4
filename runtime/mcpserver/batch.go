package mcpserver

import (
	"bytes"

	"github.com/toolgen/toolgen/internal/rawjson"
)

// maxBatch is the most messages in a batch.
const maxBatch = maxOpenRequests

func isBatch(text []byte) bool { return rawjson.NewReader(text).Peek() == '[' }

// splitBatch returns the messages of a batch, each of which then goes its own way.
func splitBatch(text []byte, version string) ([][]byte, *refusal) {
	var messages [][]byte
	in := rawjson.NewReader(text)
	in.Array(func() {
		if len(messages) <= maxBatch {
			// Copied, or one slow request would keep the whole batch in memory.
			messages = append(messages, bytes.Clone(in.Raw()))
		}
	})
	if err := in.Close(); err != nil {
		return nil, notJSON(err)
	}
	switch {
	case version == "" || version >= noBatchesVersion:
		return nil, invalid("only a session of a protocol version before %s takes batches", noBatchesVersion)
	case len(messages) == 0:
		return nil, invalid("the batch is empty")
	case len(messages) > maxBatch:
		return nil, tooLarge("the batch has more than %d messages", maxBatch)
	}
	return messages, nil
}

// readBatched is readMessage for a message of a batch.
func readBatched(text []byte) (*message, *refusal) {
	m, refused := readMessage(text)
	if refused == nil && m.method == methodInitialize {
		return m, invalid("%s cannot be part of a batch", methodInitialize)
	}
	return m, refused
}
