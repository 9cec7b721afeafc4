package loader

import (
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen/toolgen/docparse"
	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/format"
	"github.com/toolgen/toolgen/internal/schema"
)

// A marker is a comment line of Kubernetes' generators, such as +kubebuilder:validation:Minimum=1.
type marker struct {
	name, value string
	pos         token.Position
}

const validationPrefix = "kubebuilder:validation:"

// markerStage matches what says that the marker after it is in alpha or beta.
var markerStage = regexp.MustCompile(`^k8s:(alpha|beta)(\([^)]*\))?=\+`)

func (l *loader) readMarkers(d decl) (markers []marker) {
	for _, group := range []*ast.CommentGroup{d.doc, d.comment} {
		lines, starts := docparse.Lines(group)
		for _, m := range docparse.Markers(lines) {
			name, value, _ := strings.Cut(markerStage.ReplaceAllString(m.Text, ""), "=")
			markers = append(markers, marker{strings.TrimSuffix(name, ":"), strings.TrimSpace(value), l.position(starts[m.Line])})
		}
	}
	return markers
}

// hasMarker reports whether one of the named flags is on.
func hasMarker(markers []marker, names ...string) bool {
	return slices.ContainsFunc(markers, func(m marker) bool { return slices.Contains(names, m.name) && m.value != "false" })
}

// applyMarkers gives an argument what the markers in its comment say.
func (l *loader) applyMarkers(f *model.Field, d decl) {
	markers := l.readMarkers(d)
	switch {
	case hasMarker(markers, "optional", validationPrefix+"Optional"):
		f.Optional = true
	case hasMarker(markers, "required", validationPrefix+"Required") || d.hasLine("This member is required."):
		f.MarkedRequired, f.DocDefault = true, ""
	}
	f.Keywords = append(f.Keywords, markerKeywords(markers, f.Type)...)
}

// markerKeywords reads kubebuilder's validation markers on a value of type t.
// Those that a schema cannot state here are left to the API server, which enforces them all.
func markerKeywords(markers []marker, t *model.Type) (keywords []model.Keyword) {
	for _, m := range markers {
		name, ok := strings.CutPrefix(m.name, validationPrefix)
		if !ok || name == "" {
			continue
		}
		on, prefix := t.Shape(), validationPrefix
		var within []string
		if rest, ok := strings.CutPrefix(name, "items:"); ok && rest != "" && on.Types() == schema.Array && on.Elem != nil {
			name, prefix = rest, prefix+"items:"
			on, within = on.Elem.Shape(), []string{"items"}
		}
		keyword := schema.Lookup(strings.ToLower(name[:1]) + name[1:])
		if hasMarker(markers, prefix+"Exclusive"+name) {
			keyword = schema.Lookup("exclusive" + name)
		}
		// ExclusiveMinimum is a flag that changes Minimum.
		if keyword == nil || strings.HasPrefix(name, "Exclusive") || !markerFits(keyword, m, on) {
			continue
		}
		keywords = append(keywords, model.Keyword{Within: within, Name: keyword.Name, Value: m.operand(keyword), Pos: m.pos})
	}
	return keywords
}

// markerFits reports whether the marker can be enforced on a t as the keyword k.
func markerFits(k *schema.Keyword, m marker, t *model.Type) bool {
	switch {
	case !k.Constrains() || t.Types()&k.On == 0 || t.Kind == model.Union:
		return false
	case k.Name == "enum":
		return t.Types()&(schema.Array|schema.Object) == 0 || t.Types() == schema.Any
	case k.Name == "format":
		// Kubernetes spells durations as Go does, and JSON Schema as ISO 8601 does.
		_, known := format.Lookup(unquote(m.value))
		return known && t.Kind == model.String && unquote(m.value) != "duration"
	}
	return true
}

// markerItems matches the values of a;b or {a,b}.
var markerItems = regexp.MustCompile("\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|[^;,{}\\s](?:[^;,{}]*[^;,{}\\s])?")

func (m marker) operand(k *schema.Keyword) *directive.Value {
	switch {
	case m.value == "":
		return nil
	case k.Takes != schema.TakesInstances:
		return directive.Bare(unquote(m.value))
	}
	list := &directive.Value{Raw: m.value}
	for _, item := range markerItems.FindAllString(m.value, -1) {
		text := unquote(item)
		list.Parts = append(list.Parts, directive.Part{Text: text, Quoted: text != item})
	}
	return list
}

// unquote takes the quotes off text, if it has any.
func unquote(text string) string {
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1] // a pattern with its backslashes as they are
	}
	return text
}
