package runtime

import (
	goruntime "runtime"
	"sync"
	"unsafe"
	"weak"
)

// An address is used again once its object has been collected, so cache keys name
// a pointer by a serial number. The numbers are kept for as long as their objects
// live, and keep none of them alive.
var serials struct {
	byAddress sync.Map // of *serial by uintptr
	adding    sync.Mutex
}

type serial struct {
	number  uint64
	address uintptr
	object  weak.Pointer[byte]
}

// serialOf returns the number of the object at p. There is none for memory that
// Go does not manage, such as a mapped file, since nothing says when that is reused.
func serialOf(p *byte) (number uint64, ok bool) {
	if known := knownSerial(p); known != nil {
		return known.number, true
	}
	serials.adding.Lock()
	defer serials.adding.Unlock()
	if known := knownSerial(p); known != nil {
		return known.number, true
	}
	s := &serial{number: epochs.Add(1), address: uintptr(unsafe.Pointer(p))}
	if !dropWhenCollected(p, s) {
		return 0, false
	}
	s.object = weak.Make(p)
	serials.byAddress.Store(s.address, s)
	goruntime.KeepAlive(p) // or the cleanup could come before the entry
	return s.number, true
}

func knownSerial(p *byte) *serial {
	found, _ := serials.byAddress.Load(uintptr(unsafe.Pointer(p)))
	if s, ok := found.(*serial); ok && s.object.Value() == p {
		return s
	}
	return nil
}

// dropWhenCollected reports whether Go manages the memory at p. On any other,
// AddCleanup panics, whereas weak.Make would end the process.
func dropWhenCollected(p *byte, s *serial) (managed bool) {
	defer func() { managed = recover() == nil }()
	goruntime.AddCleanup(p, func(s *serial) { serials.byAddress.CompareAndDelete(s.address, s) }, s)
	return true
}
