package provider

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolgen/toolgen/internal/jsontext"
	"github.com/toolgen/toolgen/internal/mcpcontent"
	"github.com/toolgen/toolgen/internal/tokens"
	"github.com/toolgen/toolgen/runtime"
)

const (
	pdf       = "application/pdf"
	plainText = "text/plain"
	word      = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	excel     = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

	// inlineFileBytes is the largest file that stays in a result's text as base64, for lack of a part.
	inlineFileBytes = 32 << 10
)

var (
	stillImages = []string{"image/png", "image/jpeg", "image/webp"}
	allImages   = []string{"image/png", "image/jpeg", "image/webp", "image/gif"}
)

// fileRules say which files a service takes as parts of their own. A limit of zero is none.
type fileRules struct {
	images, documents kindRules
	// totalBytes is for all the files of a turn. It leaves space in a request for base64 and the conversation.
	totalBytes int
	// maxSide is the most pixels on an image's side. With more than manyImages, maxSideOfMany holds for each.
	maxSide, manyImages, maxSideOfMany int
}

type kindRules struct {
	mediaTypes   []string
	bytes, count int
}

// A fileBudget admits the files of one turn.
type fileBudget struct {
	rules                    *fileRules
	images, documents, bytes int // admitted so far
	longestSide              int // of those images, in pixels
}

// split takes the files out of a result. Each is attached or has a note on why it
// is not, except a small one of another type, which stays in the text.
func (b *fileBudget) split(result runtime.Result) (rest []byte, attached []runtime.File, notes []string) {
	needsPart := func(f runtime.File) bool {
		return len(f.Data) > inlineFileBytes || len(f.Data) > 0 && b.rules.takes(withPlainMediaType(f))
	}
	rest, files := result.SplitFiles(needsPart)
	for i, f := range files {
		if !needsPart(f) { // it stood beside MCP's structured content, so the text does not have it yet
			notes = append(notes, fmt.Sprintf("File %d (%q, %s) %s", i+1, f.Name, f.MediaType, inWords(f)))
			continue
		}
		f = withPlainMediaType(f)
		if err := b.admit(f); err != nil {
			notes = append(notes, fmt.Sprintf("File %d (%q) is not attached: %v.", i+1, f.Name, err))
		} else {
			attached = append(attached, f)
		}
	}
	return rest, attached, notes
}

// inWords returns the end of a sentence that gives a file's content.
func inWords(f runtime.File) string {
	if mcpcontent.IsText(f.MediaType) && utf8.Valid(f.Data) {
		return "has this text: " + string(f.Data)
	}
	return "is this, in base64: " + inBase64(f)
}

// cutTextFiles shortens the attached files that are text, in order, to what the result's own text has left of budget.
func (res *toolResult) cutTextFiles(budget int) {
	if !slices.ContainsFunc(res.files, isText) {
		return
	}
	budget -= tokens.Estimate(res.text())
	for i, f := range res.files {
		if !isText(f) {
			continue
		}
		text, wasCut := cutText(jsontext.View(f.Data), max(budget, 0), "")
		if wasCut {
			res.files[i].Data = []byte(text)
		}
		budget -= tokens.Estimate(text)
	}
}

func isText(f runtime.File) bool { return strings.HasPrefix(f.MediaType, "text/") }

func (r *fileRules) takes(f runtime.File) bool {
	return slices.Contains(r.images.mediaTypes, f.MediaType) || slices.Contains(r.documents.mediaTypes, f.MediaType)
}

// admit counts f against the limits, or says why the service would refuse it.
func (b *fileBudget) admit(f runtime.File) error {
	kind, rules, count := "documents", b.rules.documents, &b.documents
	if isImage(f) {
		kind, rules, count = "images", b.rules.images, &b.images
	}
	switch {
	case !b.rules.takes(f):
		return fmt.Errorf("its type cannot be sent, and its %d bytes are too many to show as base64", len(f.Data))
	case exceeds(len(f.Data), rules.bytes):
		return fmt.Errorf("it is too large, with %d bytes where the limit is %d", len(f.Data), rules.bytes)
	case exceeds(*count+1, rules.count):
		return fmt.Errorf("one turn takes at most %d %s", rules.count, kind)
	case exceeds(b.bytes+len(f.Data), b.rules.totalBytes):
		return fmt.Errorf("one turn takes at most %d bytes of files", b.rules.totalBytes)
	}
	side, ok := checkContent(f)
	longest := max(side, b.longestSide)
	switch {
	case !ok:
		return fmt.Errorf("its content is not %s", f.MediaType)
	case exceeds(side, b.rules.maxSide):
		return fmt.Errorf("it is too large, with %d pixels on a side where the limit is %d", side, b.rules.maxSide)
	case isImage(f) && exceeds(b.images+1, b.rules.manyImages) && longest > b.rules.maxSideOfMany:
		return fmt.Errorf("one turn takes at most %d images if any has over %d pixels on a side",
			b.rules.manyImages, b.rules.maxSideOfMany)
	}
	*count++
	b.bytes += len(f.Data)
	b.longestSide = longest
	return nil
}

// exceeds reports whether n is over a limit. A limit of zero is none.
func exceeds(n, limit int) bool { return limit > 0 && n > limit }

var imageHeaders = map[string]func(io.Reader) (image.Config, error){
	"image/png": png.DecodeConfig, "image/jpeg": jpeg.DecodeConfig, "image/gif": gif.DecodeConfig, "image/webp": webpConfig,
}

// checkContent reports whether f starts as its media type says, and returns an image's longer side.
func checkContent(f runtime.File) (side int, ok bool) {
	switch {
	case isImage(f):
		config, err := imageHeaders[f.MediaType](bytes.NewReader(f.Data))
		return max(config.Width, config.Height), err == nil && config.Width > 0 && config.Height > 0
	case f.MediaType == pdf: // readers allow a preamble
		return 0, bytes.Contains(f.Data[:min(len(f.Data), 1024)], []byte("%PDF-"))
	case f.MediaType == word, f.MediaType == excel:
		return 0, bytes.HasPrefix(f.Data, []byte("PK\x03\x04"))
	case isText(f):
		return 0, utf8.Valid(f.Data)
	}
	return 0, bytes.HasPrefix(f.Data, []byte("\xd0\xcf\x11\xe0")) // the older Word and Excel formats
}

// webpConfig reads the size from the first chunk of a WebP file, as RFC 9649 lays it out.
func webpConfig(r io.Reader) (image.Config, error) {
	errFormat := errors.New("not WebP")
	var header [30]byte
	n, _ := io.ReadFull(r, header[:]) // a lossless image can be shorter than the others' headers
	if n < 25 || string(header[:4]) != "RIFF" || string(header[8:12]) != "WEBP" {
		return image.Config{}, errFormat
	}
	at := func(offset int) int { return int(binary.LittleEndian.Uint32(header[offset:]) & 0x7fffffff) }
	const bits14, bits24 = 1<<14 - 1, 1<<24 - 1
	switch string(header[12:16]) {
	case "VP8 ":
		return image.Config{Width: at(26) & bits14, Height: at(26) >> 16 & bits14}, nil
	case "VP8L":
		return image.Config{Width: at(21)&bits14 + 1, Height: at(21)>>14&bits14 + 1}, nil
	case "VP8X":
		return image.Config{Width: at(24)&bits24 + 1, Height: at(26)>>8 + 1}, nil
	}
	return image.Config{}, errFormat
}

// withPlainMediaType returns f with its media type as services list it: lower case, and without parameters.
func withPlainMediaType(f runtime.File) runtime.File {
	name, _, _ := strings.Cut(f.MediaType, ";")
	f.MediaType = strings.ToLower(strings.TrimSpace(name))
	return f
}

func isImage(f runtime.File) bool { return slices.Contains(allImages, f.MediaType) }

func inBase64(f runtime.File) string { return base64.StdEncoding.EncodeToString(f.Data) }

func dataURL(f runtime.File) string { return "data:" + f.MediaType + ";base64," + inBase64(f) }
