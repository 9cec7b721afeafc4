package queue_test

import (
	"slices"
	"testing"

	"github.com/toolgen/toolgen/internal/queue"
)

func TestAFullQueueKeepsTheNewest(t *testing.T) {
	numbers := make(chan int, 3)
	for n := range 5 {
		queue.Push(numbers, n)
	}
	if got := slices.Collect(queue.Drain(numbers)); !slices.Equal(got, []int{2, 3, 4}) || len(numbers) > 0 {
		t.Errorf("got %v, and %d are left", got, len(numbers))
	}
}
