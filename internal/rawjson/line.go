package rawjson

import (
	"bufio"
	"errors"
)

// ReadLine consumes a line of a stream of messages, and keeps little more of it than limit.
func ReadLine(reader *bufio.Reader, limit int) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = reader.ReadSlice('\n'); len(line) <= limit {
			line = append(line, part...)
		}
	}
	return line, err
}
