// Package queue uses a buffered channel as a queue for which neither side waits.
package queue

import "iter"

// Push adds value, and drops the oldest values until there is space for it.
func Push[T any](queue chan T, value T) {
	for {
		select {
		case queue <- value:
			return
		default:
		}
		select {
		case <-queue:
		default:
		}
	}
}

// Drain takes out and yields values until the queue is empty.
func Drain[T any](queue <-chan T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for {
			select {
			case value := <-queue:
				if !yield(value) {
					return
				}
			default:
				return
			}
		}
	}
}
