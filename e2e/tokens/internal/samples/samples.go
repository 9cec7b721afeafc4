// Package samples generates JSON results that hold machine-made data.
package samples

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"
)

// Kinds has a generator of one value for each kind of data.
var Kinds = map[string]func(*rand.Rand) any{
	"integers":   integer,
	"floats":     func(r *rand.Rand) any { return r.NormFloat64() },
	"prices":     price,
	"times":      timestamp,
	"uuids":      uuid,
	"hashes":     func(r *rand.Rand) any { return fmt.Sprintf("%x", randomBytes(r, pick(r, 8, 16, 20, 32))) },
	"ids":        id,
	"base64":     func(r *rand.Rand) any { return base64.StdEncoding.EncodeToString(randomBytes(r, 30+r.IntN(300))) },
	"addresses":  address,
	"urls":       url,
	"emoji":      func(r *rand.Rand) any { return pick(r, words...) + " " + string(rune(0x1F600+r.IntN(0x45))) },
	"escapes":    escapes,
	"records":    record,
	"padded":     paddedRow,
	"log lines":  logLine,
	"table rows": func(r *rand.Rand) any { return []any{r.IntN(1000), pick(r, words...), price(r), r.IntN(2) == 0, nil} },
}

// Result returns a JSON array of values of one kind, of between 500 and 3,000 bytes or a little more.
func Result(r *rand.Rand, kind string) string {
	var items []string
	for size := 500 + r.IntN(2500); size > 0; {
		item, err := json.Marshal(Kinds[kind](r))
		if err != nil {
			panic(err) // the generators make nothing that JSON lacks
		}
		items = append(items, string(item))
		size -= len(item) + 1
	}
	return "[" + strings.Join(items, ",") + "]"
}

var words = strings.Fields(`account active alpha archive billing branch cache closed cluster customer default delivery
	draft east error failed gateway green invoice item manager network open order payment pending product queue ready
	release report request server service shipped staging storage support team update user warning west worker`)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomBytes(r *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.UintN(256))
	}
	return data
}

func integer(r *rand.Rand) any { return r.Int64N(int64(math.Pow10(1 + r.IntN(12)))) }

func price(r *rand.Rand) any { return float64(r.IntN(100000)) / 100 }

func timestamp(r *rand.Rand) any {
	return time.Unix(1.6e9+r.Int64N(2e8), 0).UTC().Format(pick(r, time.RFC3339, time.DateOnly, time.DateTime))
}

func uuid(r *rand.Rand) any {
	b := randomBytes(r, 16)
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func id(r *rand.Rand) any {
	const digits, small, capitals = "0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphabet := pick(r, digits+small+capitals, digits+small, digits+capitals)
	text := []byte(pick(r, "", "cus_", "req-", "ORD-"))
	for range pick(r, 8, 14, 21, 26) {
		text = append(text, alphabet[r.IntN(len(alphabet))])
	}
	return string(text)
}

func address(r *rand.Rand) any {
	return fmt.Sprintf("10.%d.%d.%d:%d", r.IntN(256), r.IntN(256), r.IntN(256), r.IntN(65536))
}

func url(r *rand.Rand) any {
	return fmt.Sprintf("https://%s.example.com/v1/%s/%d?%s=%s",
		pick(r, words...), pick(r, words...), r.IntN(100000), pick(r, words...), pick(r, words...))
}

// escapes returns Han characters as an encoder that writes only ASCII has them.
func escapes(r *rand.Rand) any {
	text := []byte{'"'}
	for range 2 + r.IntN(20) {
		text = fmt.Appendf(text, `\u%04x`, 0x4E00+r.IntN(0x5000))
	}
	return json.RawMessage(append(text, '"'))
}

func record(r *rand.Rand) any {
	return map[string]any{
		"id":         pick(r, integer, uuid, id)(r),
		"name":       pick(r, words...) + " " + pick(r, words...),
		"status":     pick(r, words...),
		"created_at": timestamp(r),
		"totalPrice": price(r),
		"tags":       []string{pick(r, words...), pick(r, words...)},
		"owner":      map[string]any{"email": pick(r, words...) + "@example.com", "verified": r.IntN(2) == 0},
	}
}

// paddedRow returns a row of a table as a command prints it, with a rule under it.
func paddedRow(r *rand.Rand) any {
	rule := strings.Repeat(pick(r, "-", "="), 20+r.IntN(60))
	return fmt.Sprintf("%-*s %-24s %8d\n%s", 16+r.IntN(30), pick(r, words...), pick(r, words...), r.IntN(10000), rule)
}

func logLine(r *rand.Rand) any {
	return fmt.Sprintf("%s %s %s %s from %s took %dms",
		timestamp(r), pick(r, "INFO", "WARN", "ERROR"), pick(r, words...), pick(r, words...), address(r), r.IntN(5000))
}
