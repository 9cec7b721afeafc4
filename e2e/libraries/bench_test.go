package libraries

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-github/v93/github"
	"google.golang.org/protobuf/encoding/protojson"
	corev1 "k8s.io/api/core/v1"

	"github.com/toolgen/toolgen/e2e/libraries/openpb"
)

func unmarshal[T any](data []byte) error { return json.Unmarshal(data, new(T)) }

func unmarshalMessage(data []byte) error { return protojson.Unmarshal(data, &openpb.Everything{}) }

func podOf(containers int) string {
	const container = `{"name":"web","image":"example.com/web:1","ports":[{"containerPort":80,"protocol":"TCP"}],` +
		`"env":[{"name":"MODE","value":"fast"}],"resources":{"limits":{"cpu":"500m","memory":"64Mi"}},` +
		`"livenessProbe":{"httpGet":{"path":"/","port":"http"},"periodSeconds":5}}`
	list := strings.Join(slices.Repeat([]string{container}, containers), ",")
	return `{"metadata":{"name":"web","creationTimestamp":"2030-01-02T03:04:05Z","labels":{"app":"web"}},"spec":{"containers":[` + list + `]}}`
}

// BenchmarkCall times a validated call beside the library's own decoding, which checks nothing.
// It takes turns between them, and reports the call's time over the library's.
func BenchmarkCall(b *testing.B) {
	r := rand.New(rand.NewPCG(*seed, 0))
	random := &openpb.Everything{}
	fill(r, random.ProtoReflect(), 3)
	parts := &openpb.Everything{Parts: slices.Repeat([]*openpb.Everything_Part{{SerialNumber: "A-1000", Weight: 1200}}, 500)}
	const comment = `{"id":7,"body":"Looks good.","user":{"login":"ada","id":1},"created_at":"2030-01-02T03:04:05Z"}`

	registry := newRegistry(b, Tools())
	for _, w := range []struct {
		name, tool, args string
		library          func([]byte) error
	}{
		{"message/small", "take_message", `{"text":"parcels","anInt32":10,"colour":"COLOUR_RED"}`, unmarshalMessage},
		{"message/random", "take_message", string(must(protojson.Marshal(random))), unmarshalMessage},
		{"message/large", "take_message", string(must(protojson.Marshal(parts))), unmarshalMessage},
		{"pod/small", "take_pod", podOf(1), unmarshal[corev1.Pod]},
		{"pod/large", "take_pod", podOf(200), unmarshal[corev1.Pod]},
		{"comment", "take_comment", comment, unmarshal[github.IssueComment]},
		{"known", "take_known", fmt.Sprintf(`{"known":%s}`, must(json.Marshal(randomKnown(r)))), unmarshal[struct{ Known Known }]},
	} {
		b.Run(w.name, func(b *testing.B) {
			args := []byte(w.args)
			call := func(args []byte) error {
				_, err := registry.Call(b.Context(), w.tool, args)
				return err
			}
			var ratios []float64
			for b.Loop() {
				ratios = append(ratios, timeOf(b, call, args)/timeOf(b, w.library, args))
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "x-library")
			b.ReportMetric(1.5, "x-target")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// timeOf returns the seconds that it takes to read about a megabyte of arguments.
func timeOf(b *testing.B, read func([]byte) error, args []byte) float64 {
	start := time.Now()
	for range 1 + 1<<20/len(args) {
		if err := read(args); err != nil {
			b.Fatal(err)
		}
	}
	return time.Since(start).Seconds()
}
