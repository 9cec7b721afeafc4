package suite

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
)

const searchArgs = `{"query":"go parser","limit":25,"exact":true}`

const accountArgs = `{"id":"3f2b8c1e-7a44-4c1d-9b0e-52d6a7e1f903","mail":"first.last@example.com","home":"https://example.com/people/7?tab=about",` +
	`"since":"2026-03-01T08:30:00+01:00","handle":"first_last7","airport":"OSL","phone":"+47 555 01 234"}`

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func joined(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func orderArgs(items int) string {
	return `{"customer":"Example Trading Ltd","priority":"high","note":"Leave it at the side door.","limit":25,` +
		`"ship_to":{"street":"12 Harbour Road","city":"Bristol","country":"GB"},"items":[` + joined(items, func(i int) string {
		return fmt.Sprintf(`{"sku":"SKU-%05d","quantity":%d,"unit_price":%d.%02d,"gift":%t}`, i*37, 1+i%9, 4+i*13%200, (99+i*25)%100, i%3 == 0)
	}) + `]}`
}

// fileArgs holds size bytes of source code, dense with characters that JSON escapes.
func fileArgs(size int) string {
	const function = `func load%[1]d(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("step %[1]d: cannot read %%q: %%w", path, err)
	}
	return strings.TrimSuffix(string(data), "\n"), nil
}

`
	var source strings.Builder
	for i := 0; source.Len() < size; i++ {
		fmt.Fprintf(&source, function, i)
	}
	return `{"path":"config/load.go","content":` + strconv.Quote(source.String()[:size]) + `}`
}

// proseArgs holds about 32 KB of text in several scripts.
func proseArgs() string {
	return `{"path":"notes.txt","content":"` + strings.Repeat("Отчёт за третий квартал готов. 第三四半期の報告書ができました。 Η έκθεση είναι έτοιμη. 📈 ", 200) + `"}`
}

// settingsArgs sets a third of the fields.
func settingsArgs() string {
	values := map[reflect.Kind]string{reflect.String: `"standard"`, reflect.Int: "120", reflect.Bool: "true", reflect.Float64: "0.75"}
	return "{" + joined(34, func(i int) string {
		field := reflect.TypeFor[Settings]().Field(3 * i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		return strconv.Quote(name) + ":" + values[field.Type.Kind()]
	}) + "}"
}

func nestArgs() string {
	return strings.Repeat(`{"name":"level","inner":`, 24) + "7" + strings.Repeat("}", 24)
}

func vectorArgs(n int) string {
	r := seeded()
	return `{"values":[` + joined(n, func(int) string { return strconv.FormatFloat(r.NormFloat64()/30, 'g', -1, 64) }) + `]}`
}

func selectionArgs(n int) string {
	order := seeded().Perm(n)
	return `{"ids":[` + joined(n, func(i int) string { return strconv.Itoa(100_000 + 7*order[i]) }) + `]}`
}

func blobArgs(size int) string {
	data := make([]byte, size)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	return `{"data":"` + base64.StdEncoding.EncodeToString(data) + `"}`
}

// pages returns a function that asks for another part of the catalog each time, as
// one part would stay in the processor's cache.
func pages() func(size int) string {
	page := 0
	return func(size int) string {
		page++
		return fmt.Sprintf(`{"size":%d,"from":%d}`, size, page*size%len(catalog))
	}
}
