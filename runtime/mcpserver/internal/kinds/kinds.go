// Package kinds holds generated tools with every kind of type and keyword, for
// the official MCP clients to list and call. Most return what they are given.
package kinds

import (
	"database/sql"
	"encoding/json"
	"math/big"
	"net/netip"
	"net/url"
	"time"

	"github.com/toolgen/toolgen/runtime"
)

//go:generate go tool toolgen

// Scalars has a field of each plain kind.
type Scalars struct {
	Text    string    `json:"text"`          // A string.
	Flag    bool      `json:"flag"`          // A boolean.
	Small   int8      `json:"small"`         // A bounded integer.
	Large   uint64    `json:"large"`         // An integer that a float cannot hold.
	Quoted  int64     `json:"quoted,string"` // An integer in a string.
	Ratio   float32   `json:"ratio"`         // A float.
	Bytes   []byte    `json:"bytes"`         // Base64.
	Maybe   *string   `json:"maybe"`         // A string or nothing.
	Level   Level     `json:"level"`         // A closed enum.
	Color   Color     `json:"color"`         // An open enum.
	Ordinal OrdinalID `json:"ordinal"`       // An integer or a string.
}

// A Level is a closed enum.
//
//toolgen:enum
type Level string

// The levels.
const (
	Low  Level = "low"
	High Level = "high"
)

// A Color is an open enum.
//
//toolgen:type openEnum
type Color string

// The known colors.
const (
	Red  Color = "red"
	Blue Color = "blue"
)

// An OrdinalID is an integer or a string.
//
//toolgen:type type=integer,string
type OrdinalID struct{ text json.RawMessage }

// MarshalJSON implements json.Marshaler.
func (id OrdinalID) MarshalJSON() ([]byte, error) { return id.text, nil }

// UnmarshalJSON implements json.Unmarshaler.
func (id *OrdinalID) UnmarshalJSON(text []byte) error { return id.text.UnmarshalJSON(text) }

// EchoScalars returns its arguments.
//
//toolgen:tool
func EchoScalars(in Scalars) Scalars { return in }

// Library has the standard library's types.
type Library struct {
	When    time.Time       `json:"when"`    // A moment.
	Wait    time.Duration   `json:"wait"`    // A duration.
	Link    url.URL         `json:"link"`    // A URL.
	Address netip.Addr      `json:"address"` // An IP address.
	Number  json.Number     `json:"number"`  // Any number.
	Huge    *big.Int        `json:"huge"`    // Any integer.
	Exact   *big.Rat        `json:"exact"`   // A fraction.
	Raw     json.RawMessage `json:"raw"`     // Any JSON.
	Any     any             `json:"any"`     // Any value.
	Name    sql.NullString  `json:"name"`    // A string or null.
	Count   sql.NullInt64   `json:"count"`   // An integer or null.
	Seen    sql.NullTime    `json:"seen"`    // A moment or null.
}

// EchoLibrary returns its arguments.
//
//toolgen:tool
func EchoLibrary(in Library) Library { return in }

// A Shape is a union.
//
//toolgen:union discriminator=kind
type Shape interface{ shape() }

// A Square is a Shape.
type Square struct {
	Side float64 `json:"side"` // Its length.
}

// A Label is a Shape.
type Label struct {
	Text string `json:"text"` //toolgen:field pattern=`(?i)^[a-z]+$` description="What it says."
}

func (Square) shape() {}
func (Label) shape()  {}

// A Tree is recursive.
type Tree struct {
	Children []Tree `json:"children"` // The trees below.
}

// Containers has a field of each kind that holds others.
type Containers struct {
	Pair        [2]int         `json:"pair"`                  // A fixed array.
	Gaps        []*int         `json:"gaps"`                  // Integers and nulls.
	ByNumber    map[int]string `json:"by_number"`             // A map with integer keys.
	ByLevel     map[Level]bool `json:"by_level"`              // A map with enum keys.
	Shapes      []Shape        `json:"shapes"`                // Unions.
	Tree        Tree           `json:"tree"`                  // A recursive type.
	Constructor string         `json:"constructor,omitempty"` // A name that JavaScript's objects inherit.
	Rest        map[string]int `json:"-"`                     //toolgen:field open description="Other keys."
}

// EchoContainers returns its arguments.
//
//toolgen:tool
func EchoContainers(in Containers) Containers { return in }

// Keywords has each keyword.
type Keywords struct {
	Range  int            `json:"range"`  //toolgen:field minimum=1 maximum=9 multipleOf=3 default=3 examples=3,6 description=Bounded.
	Price  float64        `json:"price"`  //toolgen:field exclusiveMinimum=0 exclusiveMaximum=1 multipleOf=0.1 description=Decimal.
	Serial int64          `json:"serial"` //toolgen:field exclusiveMinimum=9007199254740992 multipleOf=3 description=Large.
	Word   string         `json:"word"`   //toolgen:field minLength=2 maxLength=2 title=Word deprecated description=Counted.
	Fixed  string         `json:"fixed"`  //toolgen:field const=one description=Constant.
	Other  int            `json:"other"`  //toolgen:field not={"enum":[0,1]} description=Excluded.
	Path   string         `json:"path"`   //toolgen:field not={"pattern":"^[.][.]$"} description=Unmatched.
	Note   *string        `json:"note"`   //toolgen:field nullable description=Nullable.
	Coded  string         `json:"coded"`  //toolgen:field contentEncoding=base64 description=Encoded.
	IDs    []int64        `json:"ids"`    //toolgen:field minItems=1 maxItems=3 uniqueItems description=Distinct.
	Counts map[string]int `json:"counts"` //toolgen:field minProperties=1 maxProperties=2 values.minimum=0 description=Sized.
}

// EchoKeywords returns its arguments.
//
//toolgen:tool
func EchoKeywords(in Keywords) Keywords { return in }

// Formats has each format.
type Formats struct {
	DateTime string `json:"date_time"` //toolgen:field format=date-time description=date-time
	Date     string `json:"date"`      //toolgen:field format=date description=date
	Time     string `json:"time"`      //toolgen:field format=time description=time
	Duration string `json:"duration"`  //toolgen:field format=duration description=duration
	Email    string `json:"email"`     //toolgen:field format=email description=email
	Hostname string `json:"hostname"`  //toolgen:field format=hostname description=hostname
	IPv4     string `json:"ipv4"`      //toolgen:field format=ipv4 description=ipv4
	IPv6     string `json:"ipv6"`      //toolgen:field format=ipv6 description=ipv6
	URI      string `json:"uri"`       //toolgen:field format=uri description=uri
	UUID     string `json:"uuid"`      //toolgen:field format=uuid description=uuid
}

// EchoFormats returns its arguments.
//
//toolgen:tool
func EchoFormats(in Formats) Formats { return in }

// Patterns has patterns that other engines refuse, or read in another way.
type Patterns struct {
	Folded  string `json:"folded"`  //toolgen:field pattern=`(?i)^[a-z]+$` description=Flags.
	Named   string `json:"named"`   //toolgen:field pattern=`^(?P<year>\d{4})$` description=Groups.
	Upper   string `json:"upper"`   //toolgen:field pattern=`^\p{Lu}\pL*$` description=Unicode.
	Posix   string `json:"posix"`   //toolgen:field pattern=`\A[[:alpha:]]+\z` description=Classes.
	Literal string `json:"literal"` //toolgen:field pattern=`^\Q1+1\E\-\_{$` description=Escapes.
	Solid   string `json:"solid"`   //toolgen:field pattern=`^\S+.$` description=Spaces.
	Lines   string `json:"lines"`   //toolgen:field pattern=`(?m)^b$` description=Lines.
	Bounded string `json:"bounded"` //toolgen:field pattern=`\bb` description=Words.
}

// EchoPatterns returns its arguments.
//
//toolgen:tool
func EchoPatterns(in Patterns) Patterns { return in }

// A Chart is a file with more fields.
type Chart struct {
	runtime.File
	Caption string `json:"caption"` // What it shows.
}

// Files has files in several places.
type Files struct {
	One   runtime.File   `json:"one"`   // A file.
	Chart Chart          `json:"chart"` // An embedded file.
	Many  []runtime.File `json:"many"`  //toolgen:field uniqueItems description="Several files."
}

// EchoFiles returns its arguments.
//
//toolgen:tool
func EchoFiles(in Files) Files { return in }

// Words returns a list.
//
//toolgen:tool
func Words() []string { return []string{"a"} }

// Nobody returns a nil pointer.
//
//toolgen:tool
func Nobody() *Tree { return nil }

// Divide returns several results.
//
//toolgen:tool
func Divide() (quotient, remainder int) { return 3, 1 }

// Unchecked returns a result that has no schema.
//
//toolgen:tool outputSchema=none
func Unchecked() []int { return []int{1} }

// Silent returns nothing.
//
//toolgen:tool
func Silent() {}
