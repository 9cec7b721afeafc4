package loader

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"net/url"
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
	"check", "override", "prepare", "inputSchema", "outputSchema", "destructive", "openWorld", "meta", "icon",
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
	l.checkContradictions(fn, given)
}

// checkContradictions reports options that cannot go together. given has where each stands.
func (l *loader) checkContradictions(fn *function, given map[string]token.Position) {
	if (fn.TTL != 0 || fn.Uncached) && !fn.Idempotent {
		l.diags.Errorf(given["ttl"], "ttl has no effect without idempotent")
	}
	if fn.Uncached && fn.Shared {
		l.diags.Errorf(given["ttl"], "with ttl=0 nothing is cached, so nothing is shared; write idempotent ttl=0")
	}
	if fn.ReadOnly && fn.Destructive != nil && *fn.Destructive {
		l.diags.Errorf(given["destructive"], "a readOnly tool cannot be destructive; take one of the two away")
	}
	if fn.Tags != nil && fn.Meta.Get("tags") != nil {
		l.diags.Errorf(given["meta"], `tags= goes out as the key "tags" of _meta, which meta= also sets; take one of the two away`)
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
		fn.Uncached = isZeroDuration(w)
		if !fn.Uncached {
			fn.TTL = l.durationValue(w, pos)
		}
	case "timeout":
		fn.Timeout = l.durationValue(w, pos)
	case "readOnly":
		fn.ReadOnly = l.flagValue(w, pos)
	case "confirm":
		if isFlag(w) {
			fn.Confirm = l.flagValue(w, pos)
		} else {
			fn.confirmFunc = l.findFunc(fn, ln, w)
		}
	case "check":
		fn.checkFunc = l.findFunc(fn, ln, w)
	case "destructive":
		fn.Destructive = l.hintValue(w, pos)
	case "openWorld":
		fn.OpenWorld = l.hintValue(w, pos)
	case "meta":
		fn.Meta = l.metaValue(w, pos)
	case "icon":
		fn.Icon = l.iconValue(w, pos)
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
		l.unknownOption(fn, ln, w)
	}
}

func (l *loader) unknownOption(fn *function, ln line, w directive.Word) {
	pos := ln.at(w.Offset)
	choices, bare := toolOptions, "a tool's name goes in quotes"
	if fn.exposed {
		choices, bare = append([]string{"prefix", "except", "allowDotDot"}, toolOptions...), "methods are separated by commas"
	}
	message := fmt.Sprintf("unknown option %q of %s%s", w.Key, directive.Prefix, ln.Verb)
	// MCP's names for the annotations end in Hint, as readOnlyHint does.
	if meant, isNear := suggest.Nearest(strings.TrimSuffix(w.Key, "Hint"), choices); isNear {
		l.diags.Meant(pos, message, w.Key, meant)
		return
	}
	if w.Value == nil {
		message += "; " + bare
	}
	l.diags.Errorf(pos, "%s", message)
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
	if !fn.Shared && !isFlag(w) {
		l.diags.Misspelt(ln.at(w.Value.Offset), "idempotent takes no value, or shared, got "+w.Value.Raw, w.Value.Raw, []string{"shared"})
		return
	}
	fn.Idempotent = fn.Shared || l.flagValue(w, ln.at(w.Offset))
}

// hintValue reads a flag of which clients assume the worst unless it is set.
func (l *loader) hintValue(w directive.Word, pos token.Position) *bool {
	if !isFlag(w) {
		l.diags.Errorf(pos, "%s takes true or false, got %s", w.Key, w.Value.Raw)
		return nil
	}
	return new(l.flagValue(w, pos))
}

func (l *loader) metaValue(w directive.Word, pos token.Position) *jsontree.Value {
	if w.Value == nil || !w.Value.JSON.Is(jsontree.Object) {
		l.diags.Errorf(pos, `meta takes a JSON object with no quotes around it, as in meta={"team":"billing"}`)
		return nil
	}
	return w.Value.JSON
}

func (l *loader) iconValue(w directive.Word, pos token.Position) string {
	text := l.textValue(w, pos)
	u, err := url.Parse(text)
	isWeb := err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != ""
	isInline := strings.HasPrefix(text, "data:image/") && strings.Contains(text, ",")
	if text != "" && !isWeb && !isInline {
		l.diags.Errorf(pos, "icon takes the https URL of an image, or a data:image/ URL, got %s", text)
	}
	return text
}

func isZeroDuration(w directive.Word) bool {
	if w.Value == nil {
		return false
	}
	d, err := time.ParseDuration(w.Value.Text())
	return err == nil && d == 0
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
