package libraries

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/e2e/libraries/opaquepb"
	"github.com/toolgen/toolgen/e2e/libraries/openpb"
	"github.com/toolgen/toolgen/e2e/libraries/proto2pb"
)

func TestMessagesTravelAsProtojsonHasThem(t *testing.T) {
	for name, kind := range map[string]proto.Message{"open": &openpb.Everything{}, "opaque": &opaquepb.Hidden{}, "old": &proto2pb.Old{}} {
		tl, r := newTool(t, name), rand.New(rand.NewPCG(*seed, 0))
		filled := map[protoreflect.Name]bool{}
		for range *rounds {
			sent, got := kind.ProtoReflect().New(), kind.ProtoReflect().New()
			fill(r, sent, 3)
			result := tl.call(t, must(protojson.Marshal(sent.Interface())))
			if err := protojson.Unmarshal(result, got.Interface()); err != nil || !proto.Equal(sent.Interface(), got.Interface()) {
				t.Fatalf("%s: sent %v, got %s, %v", name, sent, result, err)
			}
			for field := range got.Range {
				filled[field.Name()] = true
			}
		}
		if want := kind.ProtoReflect().Descriptor().Fields().Len(); len(filled) != want {
			t.Errorf("%s: only %d of %d fields were tried", name, len(filled), want)
		}
	}
}

func TestMessagesAreChecked(t *testing.T) {
	open := newTool(t, "open")
	open.gives(t, `{"anInt64":-9223372036854775808,"aUint64":18446744073709551615}`, `{"anInt64":"-9223372036854775808","aUint64":"18446744073709551615"}`)
	open.gives(t, `{"colour":"COLOUR_CRIMSON","value":null}`, `{"colour":"COLOUR_RED","value":null}`)
	for args, path := range map[string]string{
		`{"colour":"BLUE"}`:                           "/colour",
		`{"anInt64":"1.5"}`:                           "/anInt64",
		`{"aUint64":-1}`:                              "/aUint64",
		`{"anInt32":2147483648}`:                      "/anInt32",
		`{"an_int32":1}`:                              "/an_int32",
		`{"word":"a","count":1}`:                      "/count",
		`{"next":{"left":true,"right":"COLOUR_RED"}}`: "/next/right",
		`{"byFlag":{"yes":"COLOUR_RED"}}`:             "/byFlag/yes",
		`{"wait":"1m"}`:                               "/wait",
		`{"at":"today"}`:                              "/at",
		`{"parts":[null]}`:                            "/parts/0",
	} {
		open.refuses(t, args, path)
	}
	newTool(t, "old").refuses(t, `{}`, "/id")
	newTool(t, "opaque").refuses(t, `{"url":"","copyOf":{}}`, "/copyOf")

	_, err := open.registry.Call(t.Context(), "open", []byte(`{"detail":{"@type":"example.com/no.Such"}}`))
	if err == nil || !strings.Contains(err.Error(), "is not accepted: unable to resolve") {
		t.Errorf("an unknown type in an Any gave %v", err)
	}
}

func TestMessagesHaveTheirComments(t *testing.T) {
	for name, want := range map[string]string{"open": "- COLOUR_RED: Like a brick.", "opaque": "What it is called."} {
		tl := newTool(t, name)
		if def := must(tl.registry.Definition(t.Context(), name)); !strings.Contains(string(def.InputSchema), want) {
			t.Errorf("%s lacks %q: %s", name, want, def.InputSchema)
		}
	}
}

func TestOddMessagesAreDelivered(t *testing.T) {
	newTool(t, "odd").gives(t, `{}`, `{"old":{"[proto2.note]":"extended"},"unnamed":7,"unknown":{"@type":"example.com/no.Such"}}`)
}

func TestMessagesAreTrimmed(t *testing.T) {
	narrow := newTool(t, "narrow")
	narrow.gives(t,
		`{"anInt64":2,"text":"in only","parts":[{"serialNumber":"ab","secret":"s"}],"byName":{"a":{"secret":"s","weight":3}},"count":4}`,
		`{"anInt64":"2","parts":[{"serialNumber":"ab"}],"byName":{"a":{"weight":"3"}}}`)
	narrow.refuses(t, `{"aBool":true}`, "/aBool")
	narrow.refuses(t, `{"anInt64":"0"}`, "/anInt64")
	narrow.refuses(t, `{"parts":[{}]}`, "/parts/0/serialNumber")
}

func TestARequiredOneof(t *testing.T) {
	choose := newTool(t, "choose")
	choose.gives(t, `{"count":100}`, `100`)
	choose.refuses(t, `{}`, "")
	choose.refuses(t, `{"word":"a","count":1}`, "/count")
}

func TestAHooksBoundHoldsInEachSpelling(t *testing.T) {
	choose := newTool(t, "choose")
	choose.refuses(t, `{"count":101}`, "/count")
	choose.refuses(t, `{"count":"101"}`, "/count")
}

func TestProtobufTypesInAPlainStruct(t *testing.T) {
	plan := newTool(t, "plan")
	plan.gives(t, `{"at":"2030-01-02T04:04:05+01:00","colours":["COLOUR_NONE"]}`, `{"at":"2030-01-02T03:04:05Z","colours":["COLOUR_NONE"]}`)
	plan.gives(t, `{}`, `{"at":null}`)
	plan.refuses(t, `{"colours":[1]}`, "/colours/0")
}

// fill sets about half of a message's fields.
func fill(r *rand.Rand, m protoreflect.Message, depth int) {
	if special := wellKnownMessage(r, m.Interface()); special != nil {
		proto.Merge(m.Interface(), special)
		return
	}
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.Cardinality() != protoreflect.Required && (depth == 0 || r.IntN(2) == 0) {
			continue
		}
		switch {
		case field.IsMap():
			entries := m.Mutable(field).Map()
			for range r.IntN(3) {
				key := value(r, field.MapKey(), protoreflect.Value{}, 0).MapKey()
				entries.Set(key, value(r, field.MapValue(), entries.NewValue(), depth))
			}
		case field.IsList():
			list := m.Mutable(field).List()
			for range r.IntN(3) {
				list.Append(value(r, field, list.NewElement(), depth))
			}
		default:
			m.Set(field, value(r, field, m.NewField(field), depth))
		}
	}
}

func value(r *rand.Rand, field protoreflect.FieldDescriptor, empty protoreflect.Value, depth int) protoreflect.Value {
	bits := pick(r, 0, 1, 1<<53+1, 1<<63, 1<<31, math.MaxUint64, r.Uint64())
	float := pick(r, 0, 0.1, -1e21, 1e-7, math.MaxFloat32, r.NormFloat64())
	switch field.Kind() {
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(r.IntN(2) == 0)
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return protoreflect.ValueOf(int32(bits))
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return protoreflect.ValueOf(uint32(bits))
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return protoreflect.ValueOf(int64(bits))
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return protoreflect.ValueOf(bits)
	case protoreflect.FloatKind:
		return protoreflect.ValueOf(float32(float))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(float)
	case protoreflect.StringKind:
		return protoreflect.ValueOf(randomText(r))
	case protoreflect.BytesKind:
		return protoreflect.ValueOf([]byte(randomText(r) + pick(r, "", "\xff\xfe")))
	case protoreflect.EnumKind:
		values := field.Enum().Values()
		return protoreflect.ValueOf(values.Get(r.IntN(values.Len())).Number())
	}
	fill(r, empty.Message(), max(depth-1, 0))
	return empty
}

// wellKnownMessage returns a random message of a type whose fields do not take every value, or nil.
func wellKnownMessage(r *rand.Rand, like proto.Message) proto.Message {
	item := pick[any](r, nil, true, 1.5, randomText(r), []any{nil, "a"}, map[string]any{"b": map[string]any{}})
	switch like.(type) {
	case *timestamppb.Timestamp:
		return timestamppb.New(randomTime(r))
	case *durationpb.Duration:
		return durationpb.New(pick(r, 0, -time.Millisecond, time.Duration(r.Int64())))
	case *structpb.Value:
		return must(structpb.NewValue(item))
	case *structpb.ListValue:
		return must(structpb.NewList([]any{item}))
	case *structpb.Struct:
		return must(structpb.NewStruct(map[string]any{randomText(r): item}))
	case *fieldmaskpb.FieldMask:
		return &fieldmaskpb.FieldMask{Paths: pick(r, nil, []string{"a_b", "c.d"})}
	case *anypb.Any:
		return must(anypb.New(pick[proto.Message](r, durationpb.New(time.Second), &openpb.Everything_Part{Weight: r.Int64()})))
	}
	return nil
}
