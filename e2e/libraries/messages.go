package libraries

import (
	"context"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/e2e/libraries/opaquepb"
	"github.com/toolgen/toolgen/e2e/libraries/openpb"
	"github.com/toolgen/toolgen/e2e/libraries/proto2pb"
	"github.com/toolgen/toolgen/runtime"
)

// Open returns its input.
//
//toolgen:tool
func Open(m *openpb.Everything) *openpb.Everything { return m }

// Opaque returns its input.
//
//toolgen:tool
func Opaque(m *opaquepb.Hidden) *opaquepb.Hidden { return m }

// Old returns its input.
//
//toolgen:tool
func Old(m *proto2pb.Old) *proto2pb.Old { return m }

// Odd returns what no argument can be: an extension, no value for a required field, and what this build has no name or type for.
//
//toolgen:tool
func Odd() (old *proto2pb.Old, unnamed openpb.Colour, unknown *anypb.Any) {
	old = &proto2pb.Old{}
	proto.SetExtension(old, proto2pb.E_Note, "extended")
	return old, 7, &anypb.Any{TypeUrl: "example.com/no.Such", Value: []byte{8, 1}}
}

// Narrow returns a part of a part of its input.
//
//toolgen:tool
//toolgen:param m only=anInt64,parts,byName,choice,text
//toolgen:param an_int64 minimum=1
//toolgen:param parts.serialNumber required minLength=2
//toolgen:result only=anInt64,parts.serialNumber,byName.weight,word
func Narrow(m *openpb.Everything) *openpb.Everything { return m }

// Choose needs one field of a oneof.
//
//toolgen:tool prepare=small
//toolgen:param m only=choice
//toolgen:param choice required
func Choose(m *openpb.Everything) uint64 { return m.GetCount() }

func small(_ context.Context, s *runtime.Spec) error {
	s.Param("count").Maximum(100)
	return nil
}

// Visit is a plain struct around protobuf's types.
type Visit struct {
	// When.
	At *timestamppb.Timestamp `json:"at"`
	// In which colours.
	Colours []openpb.Colour `json:"colours,omitempty"`
}

// Plan returns its input.
//
//toolgen:tool
func Plan(v Visit) Visit { return v }

// TakeMessage does nothing, so that a benchmark times the reading.
//
//toolgen:tool
func TakeMessage(m *openpb.Everything) {}
