// Package validator compares the rules that toolgen reads from tags with go-playground/validator itself.
package validator

import (
	"time"

	"github.com/google/uuid"
)

//go:generate go tool toolgen -budget 20000

// Cases has a struct for each tag on each type. A call fills in one of them.
type Cases struct {
	Strings  *Strings  `json:"strings"`
	Integers *Integers `json:"integers"`
	Small    *Small    `json:"small"`
	Floats   *Floats   `json:"floats"`
	Singles  *Singles  `json:"singles"`
	Booleans *Booleans `json:"booleans"`
	Pointers *Pointers `json:"pointers"`
	Lists    *Lists    `json:"lists"`
	Others   *Others   `json:"others"`
}

// Strings has the cases of string.
type Strings struct {
	Email *struct {
		V string `json:"v,omitempty" validate:"email"`
	}
	Url *struct {
		V string `json:"v,omitempty" validate:"url"`
	}
	Uri *struct {
		V string `json:"v,omitempty" validate:"uri"`
	}
	HttpUrl *struct {
		V string `json:"v,omitempty" validate:"http_url"`
	}
	HttpsUrl *struct {
		V string `json:"v,omitempty" validate:"https_url"`
	}
	Ip *struct {
		V string `json:"v,omitempty" validate:"ip"`
	}
	Ipv4 *struct {
		V string `json:"v,omitempty" validate:"ipv4"`
	}
	Ipv6 *struct {
		V string `json:"v,omitempty" validate:"ipv6"`
	}
	Cidr *struct {
		V string `json:"v,omitempty" validate:"cidr"`
	}
	Mac *struct {
		V string `json:"v,omitempty" validate:"mac"`
	}
	Hostname *struct {
		V string `json:"v,omitempty" validate:"hostname"`
	}
	HostnameRfc1123 *struct {
		V string `json:"v,omitempty" validate:"hostname_rfc1123"`
	}
	HostnamePort *struct {
		V string `json:"v,omitempty" validate:"hostname_port"`
	}
	DnsRfc1035Label *struct {
		V string `json:"v,omitempty" validate:"dns_rfc1035_label"`
	}
	Fqdn *struct {
		V string `json:"v,omitempty" validate:"fqdn"`
	}
	Uuid *struct {
		V string `json:"v,omitempty" validate:"uuid"`
	}
	UuidRfc4122 *struct {
		V string `json:"v,omitempty" validate:"uuid_rfc4122"`
	}
	Uuid3 *struct {
		V string `json:"v,omitempty" validate:"uuid3"`
	}
	Uuid4 *struct {
		V string `json:"v,omitempty" validate:"uuid4"`
	}
	Uuid5 *struct {
		V string `json:"v,omitempty" validate:"uuid5"`
	}
	Uuid7 *struct {
		V string `json:"v,omitempty" validate:"uuid7"`
	}
	Uuid4Rfc4122 *struct {
		V string `json:"v,omitempty" validate:"uuid4_rfc4122"`
	}
	Ulid *struct {
		V string `json:"v,omitempty" validate:"ulid"`
	}
	Mongodb *struct {
		V string `json:"v,omitempty" validate:"mongodb"`
	}
	Md5 *struct {
		V string `json:"v,omitempty" validate:"md5"`
	}
	Sha256 *struct {
		V string `json:"v,omitempty" validate:"sha256"`
	}
	Sha384 *struct {
		V string `json:"v,omitempty" validate:"sha384"`
	}
	Sha512 *struct {
		V string `json:"v,omitempty" validate:"sha512"`
	}
	EthAddr *struct {
		V string `json:"v,omitempty" validate:"eth_addr"`
	}
	Alpha *struct {
		V string `json:"v,omitempty" validate:"alpha"`
	}
	Alphaspace *struct {
		V string `json:"v,omitempty" validate:"alphaspace"`
	}
	Alphanum *struct {
		V string `json:"v,omitempty" validate:"alphanum"`
	}
	Alphanumspace *struct {
		V string `json:"v,omitempty" validate:"alphanumspace"`
	}
	Alphaunicode *struct {
		V string `json:"v,omitempty" validate:"alphaunicode"`
	}
	Alphanumunicode *struct {
		V string `json:"v,omitempty" validate:"alphanumunicode"`
	}
	Ascii *struct {
		V string `json:"v,omitempty" validate:"ascii"`
	}
	Printascii *struct {
		V string `json:"v,omitempty" validate:"printascii"`
	}
	Lowercase *struct {
		V string `json:"v,omitempty" validate:"lowercase"`
	}
	Uppercase *struct {
		V string `json:"v,omitempty" validate:"uppercase"`
	}
	Number *struct {
		V string `json:"v,omitempty" validate:"number"`
	}
	Numeric *struct {
		V string `json:"v,omitempty" validate:"numeric"`
	}
	Hexadecimal *struct {
		V string `json:"v,omitempty" validate:"hexadecimal"`
	}
	Hexcolor *struct {
		V string `json:"v,omitempty" validate:"hexcolor"`
	}
	Boolean *struct {
		V string `json:"v,omitempty" validate:"boolean"`
	}
	Latitude *struct {
		V string `json:"v,omitempty" validate:"latitude"`
	}
	Longitude *struct {
		V string `json:"v,omitempty" validate:"longitude"`
	}
	E164 *struct {
		V string `json:"v,omitempty" validate:"e164"`
	}
	Semver *struct {
		V string `json:"v,omitempty" validate:"semver"`
	}
	Base64 *struct {
		V string `json:"v,omitempty" validate:"base64"`
	}
	Base64url *struct {
		V string `json:"v,omitempty" validate:"base64url"`
	}
	Base64rawurl *struct {
		V string `json:"v,omitempty" validate:"base64rawurl"`
	}
	Jwt *struct {
		V string `json:"v,omitempty" validate:"jwt"`
	}
	UrlEncoded *struct {
		V string `json:"v,omitempty" validate:"url_encoded"`
	}
	Required *struct {
		V string `json:"v,omitempty" validate:"required"`
	}
	Startswith *struct {
		V string `json:"v,omitempty" validate:"startswith=Bearer "`
	}
	Endswith *struct {
		V string `json:"v,omitempty" validate:"endswith=.go"`
	}
	Contains *struct {
		V string `json:"v,omitempty" validate:"contains=a0x2Cb"`
	}
	Containsany *struct {
		V string `json:"v,omitempty" validate:"containsany=^]-\\"`
	}
	Containsrune *struct {
		V string `json:"v,omitempty" validate:"containsrune=é"`
	}
	Startsnotwith *struct {
		V string `json:"v,omitempty" validate:"startsnotwith=a."`
	}
	Endsnotwith *struct {
		V string `json:"v,omitempty" validate:"endsnotwith= "`
	}
	Excludes *struct {
		V string `json:"v,omitempty" validate:"excludes=.."`
	}
	Excludesall *struct {
		V string `json:"v,omitempty" validate:"excludesall=^]-\\0x7C"`
	}
	Excludesrune *struct {
		V string `json:"v,omitempty" validate:"excludesrune=é"`
	}
	EqIgnoreCase *struct {
		V string `json:"v,omitempty" validate:"eq_ignore_case=ok."`
	}
	NeIgnoreCase *struct {
		V string `json:"v,omitempty" validate:"ne_ignore_case=Ask"`
	}
	Oneofci *struct {
		V string `json:"v,omitempty" validate:"oneofci=ask 'a b'"`
	}
	Eq *struct {
		V string `json:"v,omitempty" validate:"eq=a b"`
	}
	Ne *struct {
		V string `json:"v,omitempty" validate:"ne=a"`
	}
	Oneof *struct {
		V string `json:"v,omitempty" validate:"oneof=a 'a b' 1"`
	}
	Noneof *struct {
		V string `json:"v,omitempty" validate:"noneof=a 'a b'"`
	}
	Min *struct {
		V string `json:"v,omitempty" validate:"min=2"`
	}
	Max *struct {
		V string `json:"v,omitempty" validate:"max=2"`
	}
	Len *struct {
		V string `json:"v,omitempty" validate:"len=2"`
	}
	Gt *struct {
		V string `json:"v,omitempty" validate:"gt=1"`
	}
	Gte *struct {
		V string `json:"v,omitempty" validate:"gte=2"`
	}
	Lt *struct {
		V string `json:"v,omitempty" validate:"lt=2"`
	}
	Lte *struct {
		V string `json:"v,omitempty" validate:"lte=2"`
	}
	Max2 *struct {
		V string `json:"v,omitempty" validate:"max=010"`
	}
	Datetime *struct {
		V string `json:"v,omitempty" validate:"datetime=2006-01-02"`
	}
	Datetime2 *struct {
		V string `json:"v,omitempty" validate:"datetime=2006-01-02T15:04:05Z07:00"`
	}
	Datetime3 *struct {
		V string `json:"v,omitempty" validate:"datetime=2006-01-02 15:04:05"`
	}
	Datetime4 *struct {
		V string `json:"v,omitempty" validate:"datetime=2006/01/02"`
	}
	Datetime5 *struct {
		V string `json:"v,omitempty" validate:"datetime=20060102"`
	}
	Datetime6 *struct {
		V string `json:"v,omitempty" validate:"datetime=2006-01"`
	}
	Datetime7 *struct {
		V string `json:"v,omitempty" validate:"datetime=15:04"`
	}
	EmailOrUrl *struct {
		V string `json:"v,omitempty" validate:"email|url"`
	}
	Ipv4OrIpv6 *struct {
		V string `json:"v,omitempty" validate:"ipv4|ipv6"`
	}
	HostnameOrIpv4 *struct {
		V string `json:"v,omitempty" validate:"hostname|ipv4"`
	}
	HostnameRfc1123OrUuid *struct {
		V string `json:"v,omitempty" validate:"hostname_rfc1123|uuid"`
	}
	FqdnOrIp *struct {
		V string `json:"v,omitempty" validate:"fqdn|ip"`
	}
	LenOrE164 *struct {
		V string `json:"v,omitempty" validate:"len=0|e164"`
	}
	EqOrEq *struct {
		V string `json:"v,omitempty" validate:"eq=a|eq=ask"`
	}
	Base64OrMax *struct {
		V string `json:"v,omitempty" validate:"base64|max=1"`
	}
	DatetimeOrDatetime *struct {
		V string `json:"v,omitempty" validate:"datetime=2006-01-02|datetime=2006-01-02T15:04:05Z07:00"`
	}
	OmitemptyEmail *struct {
		V string `json:"v,omitempty" validate:"omitempty,email"`
	}
	OmitnilMin *struct {
		V string `json:"v,omitempty" validate:"omitnil,min=1"`
	}
	MinOmitempty *struct {
		V string `json:"v,omitempty" validate:"min=1,omitempty"`
	}
	OmitemptyRequired *struct {
		V string `json:"v,omitempty" validate:"omitempty,required"`
	}
}

// Integers has the cases of int.
type Integers struct {
	Required *struct {
		V int `json:"v,omitempty" validate:"required"`
	}
	Min *struct {
		V int `json:"v,omitempty" validate:"min=1"`
	}
	Max *struct {
		V int `json:"v,omitempty" validate:"max=-1"`
	}
	Gt *struct {
		V int `json:"v,omitempty" validate:"gt=0"`
	}
	Gte *struct {
		V int `json:"v,omitempty" validate:"gte=0"`
	}
	Lt *struct {
		V int `json:"v,omitempty" validate:"lt=1"`
	}
	Lte *struct {
		V int `json:"v,omitempty" validate:"lte=0"`
	}
	Eq *struct {
		V int `json:"v,omitempty" validate:"eq=1"`
	}
	Len *struct {
		V int `json:"v,omitempty" validate:"len=1"`
	}
	Ne *struct {
		V int `json:"v,omitempty" validate:"ne=1"`
	}
	Latitude *struct {
		V int `json:"v,omitempty" validate:"latitude"`
	}
	Longitude *struct {
		V int `json:"v,omitempty" validate:"longitude"`
	}
	Number *struct {
		V int `json:"v,omitempty" validate:"number"`
	}
	Numeric *struct {
		V int `json:"v,omitempty" validate:"numeric"`
	}
	OmitemptyMin *struct {
		V int `json:"v,omitempty" validate:"omitempty,min=2"`
	}
	Oneof *struct {
		V int `json:"v,omitempty" validate:"oneof=1 2 -1"`
	}
	Noneof *struct {
		V int `json:"v,omitempty" validate:"noneof=0 1"`
	}
	Port *struct {
		V int `json:"v,omitempty" validate:"port"`
	}
	Max2 *struct {
		V int `json:"v,omitempty" validate:"max=0x10"`
	}
	EqOrEq *struct {
		V int `json:"v,omitempty" validate:"eq=1|eq=2"`
	}
}

// Small has the cases of uint8.
type Small struct {
	Required *struct {
		V uint8 `json:"v,omitempty" validate:"required"`
	}
	Min *struct {
		V uint8 `json:"v,omitempty" validate:"min=1"`
	}
	Gt *struct {
		V uint8 `json:"v,omitempty" validate:"gt=0"`
	}
	Lt *struct {
		V uint8 `json:"v,omitempty" validate:"lt=2"`
	}
	Oneof *struct {
		V uint8 `json:"v,omitempty" validate:"oneof=1 2"`
	}
	Port *struct {
		V uint8 `json:"v,omitempty" validate:"port"`
	}
}

// Floats has the cases of float64.
type Floats struct {
	Required *struct {
		V float64 `json:"v,omitempty" validate:"required"`
	}
	Min *struct {
		V float64 `json:"v,omitempty" validate:"min=1"`
	}
	Max *struct {
		V float64 `json:"v,omitempty" validate:"max=-1"`
	}
	Gt *struct {
		V float64 `json:"v,omitempty" validate:"gt=0"`
	}
	Gte *struct {
		V float64 `json:"v,omitempty" validate:"gte=0"`
	}
	Lt *struct {
		V float64 `json:"v,omitempty" validate:"lt=1"`
	}
	Lte *struct {
		V float64 `json:"v,omitempty" validate:"lte=0"`
	}
	Eq *struct {
		V float64 `json:"v,omitempty" validate:"eq=1"`
	}
	Len *struct {
		V float64 `json:"v,omitempty" validate:"len=1"`
	}
	Ne *struct {
		V float64 `json:"v,omitempty" validate:"ne=1"`
	}
	Latitude *struct {
		V float64 `json:"v,omitempty" validate:"latitude"`
	}
	Longitude *struct {
		V float64 `json:"v,omitempty" validate:"longitude"`
	}
	Number *struct {
		V float64 `json:"v,omitempty" validate:"number"`
	}
	Numeric *struct {
		V float64 `json:"v,omitempty" validate:"numeric"`
	}
	OmitemptyMin *struct {
		V float64 `json:"v,omitempty" validate:"omitempty,min=2"`
	}
	Max2 *struct {
		V float64 `json:"v,omitempty" validate:"max=.5"`
	}
}

// Singles has the cases of float32.
type Singles struct {
	Required *struct {
		V float32 `json:"v,omitempty" validate:"required"`
	}
	Gt *struct {
		V float32 `json:"v,omitempty" validate:"gt=0"`
	}
	Lt *struct {
		V float32 `json:"v,omitempty" validate:"lt=1"`
	}
	Max *struct {
		V float32 `json:"v,omitempty" validate:"max=0.1"`
	}
	Min *struct {
		V float32 `json:"v,omitempty" validate:"min=0.1"`
	}
	Ne *struct {
		V float32 `json:"v,omitempty" validate:"ne=0.1"`
	}
	Eq *struct {
		V float32 `json:"v,omitempty" validate:"eq=0.1"`
	}
	Latitude *struct {
		V float32 `json:"v,omitempty" validate:"latitude"`
	}
}

// Booleans has the cases of bool.
type Booleans struct {
	Required *struct {
		V bool `json:"v,omitempty" validate:"required"`
	}
	Eq *struct {
		V bool `json:"v,omitempty" validate:"eq=false"`
	}
	Ne *struct {
		V bool `json:"v,omitempty" validate:"ne=0"`
	}
	Boolean *struct {
		V bool `json:"v,omitempty" validate:"boolean"`
	}
}

// Pointers has the cases of *string.
type Pointers struct {
	Required *struct {
		V *string `json:"v,omitempty" validate:"required"`
	}
	Min *struct {
		V *string `json:"v,omitempty" validate:"min=1"`
	}
	Max *struct {
		V *string `json:"v,omitempty" validate:"max=2"`
	}
	Email *struct {
		V *string `json:"v,omitempty" validate:"email"`
	}
	OmitemptyMin *struct {
		V *string `json:"v,omitempty" validate:"omitempty,min=1"`
	}
	OmitnilMin *struct {
		V *string `json:"v,omitempty" validate:"omitnil,min=1"`
	}
	OmitzeroMin *struct {
		V *string `json:"v,omitempty" validate:"omitzero,min=2"`
	}
}

// Lists has the cases of []string.
type Lists struct {
	Required *struct {
		V []string `json:"v,omitempty" validate:"required"`
	}
	Min *struct {
		V []string `json:"v,omitempty" validate:"min=1"`
	}
	Max *struct {
		V []string `json:"v,omitempty" validate:"max=1"`
	}
	Len *struct {
		V []string `json:"v,omitempty" validate:"len=2"`
	}
	Eq *struct {
		V []string `json:"v,omitempty" validate:"eq=1"`
	}
	Gt *struct {
		V []string `json:"v,omitempty" validate:"gt=1"`
	}
	Lt *struct {
		V []string `json:"v,omitempty" validate:"lt=1"`
	}
	Unique *struct {
		V []string `json:"v,omitempty" validate:"unique"`
	}
	OmitemptyMin *struct {
		V []string `json:"v,omitempty" validate:"omitempty,min=1"`
	}
	OmitnilMin *struct {
		V []string `json:"v,omitempty" validate:"omitnil,min=1"`
	}
	OmitzeroMin *struct {
		V []string `json:"v,omitempty" validate:"omitzero,min=1"`
	}
	DiveRequired *struct {
		V []string `json:"v,omitempty" validate:"dive,required"`
	}
	DiveEmail *struct {
		V []string `json:"v,omitempty" validate:"dive,email"`
	}
	RequiredDiveMin *struct {
		V []string `json:"v,omitempty" validate:"required,dive,min=2"`
	}
	DiveOmitemptyEmail *struct {
		V []string `json:"v,omitempty" validate:"dive,omitempty,email"`
	}
	DiveOmitemptyMinMax *struct {
		V []string `json:"v,omitempty" validate:"dive,omitempty,min=2,max=3"`
	}
	DiveOmitemptyOneof *struct {
		V []string `json:"v,omitempty" validate:"dive,omitempty,oneof=a ask"`
	}
	DiveOmitemptyUuid *struct {
		V []string `json:"v,omitempty" validate:"dive,omitempty,uuid"`
	}
	DiveOmitemptyUrl *struct {
		V []string `json:"v,omitempty" validate:"dive,omitempty,url"`
	}
	DiveOmitemptyDatetime *struct {
		V []string `json:"v,omitempty" validate:"dive,omitempty,datetime=2006-01-02"`
	}
	DiveOmitemptyIpv6 *struct {
		V []string `json:"v,omitempty" validate:"dive,omitempty,ipv6"`
	}
}

// Others has the cases of the remaining types.
type Others struct {
	PointerIntRequired *struct {
		V *int `json:"v,omitempty" validate:"required"`
	}
	PointerIntMin *struct {
		V *int `json:"v,omitempty" validate:"min=0"`
	}
	PointerBoolRequired *struct {
		V *bool `json:"v,omitempty" validate:"required"`
	}
	PointerListStringDiveMin *struct {
		V *[]string `json:"v,omitempty" validate:"dive,min=1"`
	}
	PointerListStringRequiredMin *struct {
		V *[]string `json:"v,omitempty" validate:"required,min=1"`
	}
	AnyRequired *struct {
		V any `json:"v,omitempty" validate:"required"`
	}
	ListAnyDiveRequired *struct {
		V []any `json:"v,omitempty" validate:"dive,required"`
	}
	TimeRequired *struct {
		V time.Time `json:"v,omitempty" validate:"required"`
	}
	PointerTimeRequired *struct {
		V *time.Time `json:"v,omitempty" validate:"required"`
	}
	DurationRequired *struct {
		V time.Duration `json:"v,omitempty" validate:"required"`
	}
	ListByteRequired *struct {
		V []byte `json:"v,omitempty" validate:"required"`
	}
	ModeRequired *struct {
		V Mode `json:"v,omitempty" validate:"required"`
	}
	ModeOneof *struct {
		V Mode `json:"v,omitempty" validate:"oneof=a"`
	}
	ListModeDiveRequired *struct {
		V []Mode `json:"v,omitempty" validate:"dive,required"`
	}
	UUIDRequired *struct {
		V uuid.UUID `json:"v,omitempty" validate:"required"`
	}
	UUIDUuid *struct {
		V uuid.UUID `json:"v,omitempty" validate:"uuid"`
	}
	UUIDUuid4 *struct {
		V uuid.UUID `json:"v,omitempty" validate:"uuid4"`
	}
	ListUUIDUnique *struct {
		V []uuid.UUID `json:"v,omitempty" validate:"unique"`
	}
	ArrayIntRequired *struct {
		V [2]int `json:"v,omitempty" validate:"required"`
	}
	ArrayIntUnique *struct {
		V [2]int `json:"v,omitempty" validate:"unique"`
	}
	ArrayIntDiveMin *struct {
		V [2]int `json:"v,omitempty" validate:"dive,min=1"`
	}
	ListIntUnique *struct {
		V []int `json:"v,omitempty" validate:"unique"`
	}
	ListIntDiveOmitemptyMin *struct {
		V []int `json:"v,omitempty" validate:"dive,omitempty,min=1"`
	}
	ListIntDiveOmitemptyMin2 *struct {
		V []int `json:"v,omitempty" validate:"dive,omitempty,min=2"`
	}
	ListIntDiveOmitemptyOneof *struct {
		V []int `json:"v,omitempty" validate:"dive,omitempty,oneof=2"`
	}
	ListFloat64DiveOmitemptyGt *struct {
		V []float64 `json:"v,omitempty" validate:"dive,omitempty,gt=0"`
	}
	ListPointerIntDiveRequired *struct {
		V []*int `json:"v,omitempty" validate:"dive,required"`
	}
	ListPointerIntDiveMin *struct {
		V []*int `json:"v,omitempty" validate:"dive,min=1"`
	}
	ListPointerIntDiveOmitemptyMin *struct {
		V []*int `json:"v,omitempty" validate:"dive,omitempty,min=1"`
	}
	ListListIntDiveMinDiveGt *struct {
		V [][]int `json:"v,omitempty" validate:"dive,min=1,dive,gt=0"`
	}
	ListListIntDiveRequired *struct {
		V [][]int `json:"v,omitempty" validate:"dive,required"`
	}
	MapRequired *struct {
		V map[string]int `json:"v,omitempty" validate:"required"`
	}
	MapMin *struct {
		V map[string]int `json:"v,omitempty" validate:"min=1"`
	}
	MapMax *struct {
		V map[string]int `json:"v,omitempty" validate:"max=1"`
	}
	MapDiveGt *struct {
		V map[string]int `json:"v,omitempty" validate:"dive,gt=0"`
	}
	MapDiveKeysMinAlphaEndkeysRequired *struct {
		V map[string]int `json:"v,omitempty" validate:"dive,keys,min=2,alpha,endkeys,required"`
	}
	InnerUntagged *struct {
		V Inner `json:"v,omitempty"`
	}
	InnerRequired *struct {
		V Inner `json:"v,omitempty" validate:"required"`
	}
	InnerOmitempty *struct {
		V Inner `json:"v,omitempty" validate:"omitempty"`
	}
	InnerSkipped *struct {
		V Inner `json:"v,omitempty" validate:"-"`
	}
	InnerStructonly *struct {
		V Inner `json:"v,omitempty" validate:"structonly"`
	}
	InnerNostructlevel *struct {
		V Inner `json:"v,omitempty" validate:"nostructlevel"`
	}
	PointerInnerUntagged *struct {
		V *Inner `json:"v,omitempty"`
	}
	PointerInnerRequired *struct {
		V *Inner `json:"v,omitempty" validate:"required"`
	}
	PointerInnerSkipped *struct {
		V *Inner `json:"v,omitempty" validate:"-"`
	}
	OuterUntagged *struct {
		V Outer `json:"v,omitempty"`
	}
	OuterSkipped *struct {
		V Outer `json:"v,omitempty" validate:"-"`
	}
	ListInnerDive *struct {
		V []Inner `json:"v,omitempty" validate:"dive"`
	}
	ListInnerUntagged *struct {
		V []Inner `json:"v,omitempty"`
	}
	ListInnerSkipped *struct {
		V []Inner `json:"v,omitempty" validate:"-"`
	}
	ListPointerInnerDiveRequired *struct {
		V []*Inner `json:"v,omitempty" validate:"dive,required"`
	}
	EmbeddedSkipped *struct {
		V Embedder `json:"v,omitempty"`
	}
	ListPointUnique *struct {
		V []Point `json:"v,omitempty" validate:"unique"`
	}
	QuotedInt64Required *struct {
		V int64 `json:"v,omitempty,string" validate:"required"`
	}
	QuotedInt64Gt *struct {
		V int64 `json:"v,omitempty,string" validate:"gt=0"`
	}
	QuotedInt64Min *struct {
		V int64 `json:"v,omitempty,string" validate:"min=0"`
	}
	QuotedInt64Oneof *struct {
		V int64 `json:"v,omitempty,string" validate:"oneof=1 2"`
	}
	QuotedBoolRequired *struct {
		V bool `json:"v,omitempty,string" validate:"required"`
	}
	QuotedFloat64Required *struct {
		V float64 `json:"v,omitempty,string" validate:"required"`
	}
	QuotedStringRequired *struct {
		V string `json:"v,omitempty,string" validate:"required"`
	}
}

// Mode is an enum whose zero value is one of its constants.
type Mode string

// The modes.
const (
	ModeNone Mode = ""
	ModeA    Mode = "a"
	ModeAsk  Mode = "ask"
)

// Inner has a rule that its zero value fails.
type Inner struct {
	A int `json:"a,omitempty" validate:"min=1"`
}

// Outer holds an Inner.
type Outer struct {
	B Inner `json:"b,omitzero"`
}

// Embedder keeps the validator out of the Inner that it embeds.
type Embedder struct {
	Inner `validate:"-"`
}

// Point has one spelling for each value.
type Point struct {
	A int `json:"a"`
}

// A Receiver is given the arguments that a call lets through.
type Receiver func(Cases)

// Take hands its arguments on.
//
// Args:
//
//	cases: The one case to try.
//
//toolgen:tool
//toolgen:param cases nested
//toolgen:param receive inject
func Take(cases Cases, receive Receiver) { receive(cases) }
