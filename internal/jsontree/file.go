package jsontree

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// FileText returns the text of a file as an editor saved it: a byte order mark
// is dropped, and UTF-16 that has one is converted.
func FileText(data []byte) (string, error) {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		order = binary.BigEndian
	default:
		return string(bytes.TrimPrefix(data, []byte("\ufeff"))), nil
	}
	units := make([]uint16, len(data)/2)
	_, err := binary.Decode(data, order, units)
	text := string(utf16.Decode(units[1:]))
	if len(data)%2 != 0 {
		text += "\ufffd" // half of a unit
	}
	return text, err
}
