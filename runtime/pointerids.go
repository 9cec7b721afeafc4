package runtime

import (
	goruntime "runtime"
	"sync"
	"unsafe"
	"weak"
)

// An address is used again once its object has been collected, so cache keys name
// a pointer by an ID. The IDs are kept for as long as their objects
// live, and keep none of them alive.
var objects struct {
	byAddress sync.Map // of *object by uintptr
	adding    sync.Mutex
}

type object struct {
	id      uint64
	address uintptr
	pointer weak.Pointer[byte]
}

// pointerID returns the ID of the object at p. There is none for memory that
// Go does not manage, such as a mapped file, since nothing says when that is reused.
func pointerID(p *byte) (id uint64, ok bool) {
	if known := knownObject(p); known != nil {
		return known.id, true
	}
	objects.adding.Lock()
	defer objects.adding.Unlock()
	if known := knownObject(p); known != nil {
		return known.id, true
	}
	o := &object{id: epochs.Add(1), address: uintptr(unsafe.Pointer(p))}
	if !dropWhenCollected(p, o) {
		return 0, false
	}
	o.pointer = weak.Make(p)
	objects.byAddress.Store(o.address, o)
	goruntime.KeepAlive(p) // or the cleanup could come before the entry
	return o.id, true
}

func knownObject(p *byte) *object {
	found, _ := objects.byAddress.Load(uintptr(unsafe.Pointer(p)))
	if o, ok := found.(*object); ok && o.pointer.Value() == p {
		return o
	}
	return nil
}

// dropWhenCollected reports whether Go manages the memory at p. On any other,
// AddCleanup panics, whereas weak.Make would end the process.
func dropWhenCollected(p *byte, o *object) (managed bool) {
	defer func() { managed = recover() == nil }()
	goruntime.AddCleanup(p, func(o *object) { objects.byAddress.CompareAndDelete(o.address, o) }, o)
	return true
}
