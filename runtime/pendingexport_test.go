package runtime

// NewMemoryPendingStore returns the default store, for tests that wrap it.
func NewMemoryPendingStore() PendingStore { return &memoryPendingStore{} }
