package loader

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
)

// What a comment can be attached to, as messages word it.
const (
	onFunction = "a function"
	onField    = "a struct field"
	onExposed  = "a field with //toolgen:expose"
	onType     = "a type"
)

// allowedPlaces has the places where each directive has an effect, the usual one first.
var allowedPlaces = map[string][]string{
	"tool":    {onFunction},
	"param":   {onFunction, onExposed},
	"result":  {onFunction, onExposed},
	"example": {onFunction, onExposed},
	"expose":  {onField, onExposed},
	"field":   {onField, onExposed},
	"enum":    {onType},
	"union":   {onType},
	"type":    {onType},
}

// checkPlacement reports each comment of a file that is nearly a directive, or
// is one where it has no effect.
func (l *loader) checkPlacement(file *ast.File) {
	var directives []*ast.Comment
	for _, c := range comments(file.Comments...) {
		if strings.HasPrefix(c.Text, directive.Prefix) {
			directives = append(directives, c)
		} else if wrong, right, ok := directive.NearMiss(c.Text); ok {
			d := model.Diagnostic{Pos: l.position(c.Pos()), Message: fmt.Sprintf("%q is not a directive; write %s", wrong, right)}
			if !strings.HasPrefix(wrong, "/*") {
				d.Fix = &model.Fix{Old: wrong, New: right}
			}
			l.diags = append(l.diags, d)
		}
	}
	if directives == nil {
		return
	}
	on := l.placesIn(file)
	for _, c := range directives {
		ln := l.parseLine(c)
		places := allowedPlaces[ln.Verb]
		switch {
		case places == nil:
			written := strings.TrimSpace(c.Text[:len(directive.Prefix)+len(ln.Verb)])
			l.diags.Misspelt(ln.at(len(directive.Prefix)), "unknown directive "+written, ln.Verb, directive.Verbs)
		case l.namesItsType(ln): // it may stand anywhere
		case !slices.Contains(places, on[c]):
			l.diags.Errorf(ln.start, "%s%s is attached to %s; put it directly above %s, with no blank line between%s",
				directive.Prefix, ln.Verb, cmp.Or(on[c], "nothing"), places[0], otherPlace[ln.Verb])
		case ln.Verb == "field":
			l.readSettings([]line{ln}, fieldFlags) // for its mistakes, even if no tool of this package uses the type
		case ln.Verb == "type":
			l.readSettings([]line{ln}, typeFlags)
		}
	}
}

// otherPlace ends the message about a misplaced directive.
var otherPlace = map[string]string{"type": ", or name the type: //toolgen:type pkg.Name KEYWORDS"}

// placesIn says what each comment documents.
func (l *loader) placesIn(file *ast.File) map[*ast.Comment]string {
	on := map[*ast.Comment]string{}
	eachDecl(file, func(d decl) {
		place := "a variable or a constant"
		switch node := d.node.(type) {
		case *ast.FuncDecl:
			place = onFunction
		case *ast.FuncType:
			place = "a method of an interface, which //toolgen:expose on a field of that type makes a tool"
		case *ast.TypeSpec:
			place = onType
			if node.Assign.IsValid() {
				place = "an alias, which is no type of its own"
			}
		case *ast.Field:
			place = onField
			if len(l.directives("expose", d)) > 0 {
				place = onExposed
			}
		}
		for _, c := range comments(d.doc, d.comment) {
			on[c] = place
		}
	})
	return on
}
