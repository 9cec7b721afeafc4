package loader

import (
	"go/types"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
)

// A validatorLevel is the part of a validator's tag that is about one value: the
// field, or what a dive leads to.
type validatorLevel struct {
	validatorTarget
	within []string
	// omit is omitempty, omitzero or omitnil, once one has been read.
	omit string
	// conditional is set after a rule that cannot be translated, which may excuse the rest.
	conditional bool
	// zeroIfAbsent is set if leaving the field out puts a zero value here, as it does in an array's elements.
	zeroIfAbsent bool
}

// readValidator reads a tag of go-playground/validator.
func (r *tagReader) readValidator(text string) {
	at := validatorLevel{validatorTarget: newValidatorTarget(r.field.Type, r.goType, r.dir), zeroIfAbsent: true}
	for words := strings.Split(text, ","); len(words) > 0; words = words[1:] {
		word := strings.TrimSpace(words[0])
		switch word {
		case "", "-", "structonly", "nostructlevel": // readValidatorTag deals with these
		case "omitempty", "omitnil", "omitzero":
			at.omit = word
			r.field.Optional = r.field.Optional || at.within == nil
		case "required":
			r.addRequired(at)
		case "dive":
			elem, ok := at.element()
			if !ok {
				r.refused = append(r.refused, word)
				return
			}
			r.refuseNil(at)
			step := "items"
			if at.shape.Kind == model.Map {
				step = "values"
			}
			zeroComes := at.zeroIfAbsent && at.shape.Kind == model.Array && !at.pointer && !at.excusesZero()
			at = validatorLevel{validatorTarget: elem, within: append(slices.Clip(at.within), step), zeroIfAbsent: zeroComes}
		case "keys":
			end := slices.Index(words, "endkeys")
			if end < 0 {
				end = len(words)
			}
			r.readKeyRules(at, words[1:end])
			words = words[min(end, len(words)-1):]
		default:
			if !r.addRule(at, words[0]) {
				r.refused, at.conditional = append(r.refused, word), true
			}
		}
	}
}

// addRule adds one rule, or one a|b, and reports whether it could.
func (r *tagReader) addRule(at validatorLevel, text string) bool {
	var rules []validatorRule
	for alternative := range strings.SplitSeq(text, "|") {
		rules = append(rules, parseRule(alternative))
	}
	constraints, ok := at.anyOf(rules)
	if !ok {
		return false
	}
	r.refuseNil(at)
	zero := at.zero()
	switch {
	case at.excusesZero() && at.within != nil:
		// An element cannot be left out, as a field can.
		constraints = at.orZero(rules, constraints)
	case at.omit == "" || at.omit == "omitnil" && !at.canBeNil():
		r.needsValue = r.needsValue || at.zeroIfAbsent && !at.conditional && zero != nil && !satisfiedBy(constraints, zero)
	}
	r.constrain(at, constraints)
	if rules[0].name == "unique" && r.dir == inArguments {
		if elem, _ := at.element(); elem.isUUID() {
			r.add(append(slices.Clip(at.within), "items"), "pattern", directive.Bare(`^[^A-F]*$`)) // so that each has one spelling
		}
	}
	return true
}

// excusesZero reports whether the rules from here on are not for the zero value.
func (at validatorLevel) excusesZero() bool {
	return at.omit == "omitzero" || at.omit == "omitempty" && !at.pointer
}

func (t validatorTarget) canBeNil() bool {
	return t.pointer || t.shape.Kind == model.Slice || t.shape.Kind == model.Map
}

func (r *tagReader) addRequired(at validatorLevel) {
	if at.omit != "" && (at.omit != "omitnil" || at.canBeNil()) {
		return // it is never reached by a value that it would refuse
	}
	r.field.MarkedRequired = r.field.MarkedRequired || at.within == nil
	r.needsValue = r.needsValue || at.zeroIfAbsent && at.shape.Kind != model.Struct
	r.refuseNil(at)
	r.constrain(at, at.required())
}

// refuseNil notes that a nil pointer or interface fails every rule that it reaches.
func (r *tagReader) refuseNil(at validatorLevel) {
	if !at.pointer || at.omit != "" || at.conditional || r.dir == inResults {
		return
	}
	r.needsValue = r.needsValue || at.zeroIfAbsent
	isNullable := r.field.Keywords.Has("nullable")
	isScalarElement := at.within != nil && at.shape.Types()&(schema.Object|schema.Array) == 0
	switch {
	case at.shape.Kind == model.Any:
		r.constrain(at, []constraint{otherThan(jsontree.NewNull())})
	case at.takesNull || isNullable || isScalarElement:
		r.add(at.within, "nullable", directive.Bare("false"))
	}
}

// constrain adds constraints to the field as keywords.
func (r *tagReader) constrain(at validatorLevel, constraints []constraint) {
	// A result that writes the zero value must not fail for it.
	writesZero := at.within != nil || len(r.field.Written) == 0 || at.pointer
	if r.dir == inResults && at.excusesZero() && writesZero {
		return
	}
	for _, c := range constraints {
		r.add(at.within, c.keyword, c.value())
	}
}

// value returns c's operand as a directive would give it.
func (c constraint) value() *directive.Value {
	if schema.Lookup(c.keyword).Takes == schema.TakesText {
		return directive.Bare(c.operand.Text)
	}
	return directive.JSON(c.operand)
}

// readKeyRules reads the rules between keys and endkeys. The field gets a map type of its own, whose key type has them.
func (r *tagReader) readKeyRules(at validatorLevel, words []string) {
	original := r.field.Type
	goMap, isMap := r.goType.Underlying().(*types.Map)
	if !isMap || len(at.within) != 1 || original.Kind != model.Map || original.Key.Kind != model.String {
		r.refused = append(r.refused, "keys")
		return
	}
	key := tagReader{field: &model.Field{Value: model.Value{Type: original.Key}}, goType: goMap.Key(), pos: r.pos, dir: r.dir}
	key.readValidator(strings.Join(words, ","))
	r.refused = append(r.refused, key.refused...)

	narrowed, keyType := *original, *original.Key
	keyType.Keywords = slices.Concat(keyType.Keywords, key.field.Keywords)
	narrowed.Name, narrowed.Key = "", &keyType
	r.field.Type = &narrowed
}

// readValidatorTag reads the tag called key as go-playground/validator does.
func (l *loader) readValidatorTag(r *tagReader, c structField, key string) {
	f := r.field
	if l.inSkipped(c, key) {
		c.tag = withSkipRule(c.tag, key)
	}
	r.readValidator(c.tag.Get(key))
	if hasRule(c.tag, key, skipRules...) {
		f.Type = l.withoutValidatorRules(f.Type, r.goType, key, r.dir)
	}
	if r.dir == inArguments && f.Optional && !r.needsValue {
		r.needsValue = l.innerRuleNeedsValue(f, c, key, map[*model.Type]bool{})
	}
}
