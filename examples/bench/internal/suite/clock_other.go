//go:build !unix

package suite

import (
	"log"
	"time"
)

func cpuTime() time.Duration {
	log.Fatal("bench: -cpu needs a Unix system")
	return 0
}
