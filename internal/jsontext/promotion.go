package jsontext

// Dominant returns the index of the field that encoding/json uses among rivals, the fields of one
// name, or -1 if they hide each other. The least deeply embedded one wins, and at one depth
// the one that a tag names.
func Dominant[Field any](rivals []Field, describe func(Field) (depth int, tagged bool)) int {
	winner, best := -1, 0
	for i, rival := range rivals {
		depth, tagged := describe(rival)
		rank := 2 * depth
		if !tagged {
			rank++
		}
		if i == 0 || rank < best {
			winner, best = i, rank
		} else if rank == best {
			winner = -1
		}
	}
	return winner
}
