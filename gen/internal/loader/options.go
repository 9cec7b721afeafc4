package loader

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/toolgen/toolgen/gen/internal/directive"
	"github.com/toolgen/toolgen/gen/internal/model"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema"
	"github.com/toolgen/toolgen/internal/suggest"
)

var toolOptions = []string{
	"name", "title", "description", "tags", "idempotent", "ttl", "timeout", "readOnly", "confirm", "revealsCredentials",
	"override", "prepare", "inputSchema", "outputSchema",
}

// readOptions reads the words of a tool's //toolgen:tool lines, or of its //toolgen:expose line.
func (l *loader) readOptions(fn *function, lines []line) {
	given, prefix := map[string]token.Position{}, ""
	for _, ln := range lines {
		for _, w := range ln.Words {
			pos := ln.at(w.Offset)
			w.Key = cmp.Or(w.Key, "name") // a string alone is the name
			if _, twice := given[w.Key]; twice {
				l.diags.Errorf(pos, "%s is given twice", w.Key)
			}
			given[w.Key] = pos
			if w.Key == "prefix" && fn.exposed {
				prefix = l.textValue(w, pos)
			} else {
				l.readOption(fn, ln, w)
			}
		}
	}
	fn.Name = prefix + fn.Name
	if fn.Name != "" && !schema.ValidToolName(fn.Name) {
		l.diags.Errorf(cmp.Or(given["name"], fn.Pos), "the tool name %q must match %s; give another with name=",
			fn.Name, schema.ToolNamePattern)
	}
	if fn.TTL != 0 && !fn.Idempotent {
		l.diags.Errorf(given["ttl"], "ttl has no effect without idempotent")
	}
}

func (l *loader) readOption(fn *function, ln line, w directive.Word) {
	pos := ln.at(w.Offset)
	switch w.Key {
	case "name":
		fn.Name = l.textValue(w, pos)
	case "title":
		fn.Title = l.textValue(w, pos)
	case "description":
		fn.Description = l.textValue(w, pos)
	case "tags":
		fn.Tags = l.toolTags(ln, w)
	case "idempotent":
		l.readIdempotent(fn, ln, w)
	case "ttl":
		fn.TTL = l.durationValue(w, pos)
	case "timeout":
		fn.Timeout = l.durationValue(w, pos)
	case "readOnly":
		fn.ReadOnly = l.flagValue(w, pos)
	case "confirm":
		fn.Confirm = l.flagValue(w, pos)
	case "revealsCredentials":
		fn.RevealsCredentials = l.flagValue(w, pos)
	case "override":
		fn.Override = l.findHook(fn, ln, w)
	case "prepare":
		fn.Prepare = l.findHook(fn, ln, w)
	case "inputSchema":
		fn.InputFile = l.readSchemaFile(w, pos)
	case "outputSchema":
		fn.NoOutputSchema = w.Value != nil && w.Value.Raw == "none"
		if !fn.NoOutputSchema {
			fn.OutputFile = l.readSchemaFile(w, pos)
		}
	default:
		choices, bare := toolOptions, "a tool's name goes in quotes"
		if fn.exposed {
			choices, bare = append([]string{"prefix", "except"}, toolOptions...), "methods are separated by commas"
		}
		message := fmt.Sprintf("unknown option %q of %s%s", w.Key, directive.Prefix, ln.Verb)
		if w.Value == nil && suggest.Hint(w.Key, choices) == "" {
			message += "; " + bare
		}
		l.diags.Misspelt(pos, message, w.Key, choices)
	}
}

// toolTags reads the list of tags=.
func (l *loader) toolTags(ln line, w directive.Word) (tags []string) {
	for _, part := range l.listValue(ln, w, "a,b") {
		if slices.Contains(tags, part.Text) {
			l.diags.Errorf(ln.at(w.Value.Offset), "the tag %s is given twice", part.Text)
		}
		tags = append(tags, part.Text)
	}
	return tags
}

// readIdempotent reads a flag that also takes the value shared.
func (l *loader) readIdempotent(fn *function, ln line, w directive.Word) {
	fn.Shared = w.Value != nil && w.Value.Text() == "shared"
	if w.Value != nil && !fn.Shared && w.Value.Raw != "true" && w.Value.Raw != "false" {
		l.diags.Misspelt(ln.at(w.Value.Offset), "idempotent takes no value, or shared, got "+w.Value.Raw, w.Value.Raw, []string{"shared"})
		return
	}
	fn.Idempotent = fn.Shared || l.flagValue(w, ln.at(w.Offset))
}

func (l *loader) durationValue(w directive.Word, pos token.Position) time.Duration {
	text := l.textValue(w, pos)
	d, err := time.ParseDuration(text)
	if text != "" && (err != nil || d <= 0) {
		l.diags.Errorf(pos, "%s takes a positive duration such as 30s or 5m, got %s", w.Key, text)
	}
	return d
}

func (l *loader) readSchemaFile(w directive.Word, pos token.Position) *model.SchemaFile {
	name := l.textValue(w, pos)
	if name == "" {
		return nil
	}
	file := &model.SchemaFile{Path: filepath.Join(filepath.Dir(pos.Filename), filepath.FromSlash(name))}
	data, err := os.ReadFile(file.Path)
	if err == nil {
		file.Text, err = jsontree.FileText(data)
	}
	if err != nil {
		l.diags.Errorf(pos, "cannot read %s=%s, which is relative to this file: %v", w.Key, name, cmp.Or(errors.Unwrap(err), err))
		return nil
	}
	return file
}

// findHook finds a hook among the receiver's methods, then among the package's functions.
func (l *loader) findHook(fn *function, ln line, w directive.Word) *model.Hook {
	name := l.textValue(w, ln.at(w.Offset))
	if name == "" {
		return nil
	}
	hook, pos := &model.Hook{Func: name}, ln.at(w.Value.Offset)
	obj, choices := l.Types.Scope().Lookup(name), l.Types.Scope().Names()
	if fn.owner != nil {
		if member, _, _ := types.LookupFieldOrMethod(fn.owner, true, l.Types, name); member != nil {
			byValue, _, _ := types.LookupFieldOrMethod(fn.owner, false, l.Types, name)
			obj, hook.Method = member, true
			fn.recv.Pointer = fn.recv.Pointer || byValue == nil // only the pointer has the hook
		}
		for method := range fn.owner.Methods() {
			choices = append(choices, method.Name())
		}
	}
	if _, isType := obj.(*types.TypeName); obj == nil || isType {
		l.diags.Misspelt(pos, fmt.Sprintf("%s=%s names no function of this package, or method of the receiver", w.Key, name), name, choices)
		return nil
	}
	if strings.Contains(l.typeString(obj.Type()), "invalid type") {
		l.diags.Errorf(pos, "the hook %s %s", name, l.compileError(obj.Pos()))
	} else if !isHook(obj.Type()) {
		l.diags.Errorf(pos, "the hook %s must be a func(context.Context, *runtime.Spec) error, and is %s", name, l.typeString(obj.Type()))
	}
	l.recordUse(obj)
	return hook
}

// isHook reports whether t is func(context.Context, *runtime.Spec) error.
func isHook(t types.Type) bool {
	sig, ok := t.Underlying().(*types.Signature)
	if !ok || sig.TypeParams().Len() > 0 || sig.Params().Len() != 2 || sig.Results().Len() != 1 {
		return false
	}
	first, second, result := sig.Params().At(0).Type(), sig.Params().At(1).Type(), sig.Results().At(0).Type()
	return isContext(first) && isPointerTo(second, model.RuntimePath+".Spec") && types.Identical(result, errorType)
}
