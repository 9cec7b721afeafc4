package web

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A client's word on its body's length is trusted with this much memory.
const maxReserved = 1 << 20

// ReadJSON returns a body of up to limit bytes. One that is not empty must be
// labelled as JSON, which no HTML form can do.
func ReadJSON(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if label := r.Header.Get("Content-Type"); !isJSON(label) && (label != "" || r.ContentLength != 0) {
		return nil, Refuse(http.StatusUnsupportedMediaType, "unsupported_media_type", "the body must be JSON in UTF-8: send Content-Type: application/json")
	}
	if coding := r.Header.Get("Content-Encoding"); coding != "" && !strings.EqualFold(coding, "identity") {
		return nil, Refuse(http.StatusUnsupportedMediaType, "unsupported_media_type", "the body must not be compressed: leave out Content-Encoding")
	}
	return ReadBody(w, r, limit)
}

// ReadBody returns a body of up to limit bytes.
func ReadBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	if r.Body == nil {
		return nil, nil
	}
	body, err := readAll(http.MaxBytesReader(w, r.Body, limit), r.ContentLength)
	if err == nil {
		return body, nil
	}
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge(over.Limit)
	}
	return nil, Refuse(http.StatusBadRequest, "unreadable_body", "the body could not be read: %v", err)
}

// readAll is io.ReadAll with one allocation for a body that has its stated length.
func readAll(r io.Reader, stated int64) ([]byte, error) {
	body := make([]byte, 0, min(max(stated, 0), maxReserved)+1) // the last byte is for the read that finds the end
	for {
		if len(body) == cap(body) {
			body = slices.Grow(body, max(len(body), bytes.MinRead))
		}
		n, err := r.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		if errors.Is(err, io.EOF) {
			return body, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func tooLarge(limit int64) error {
	return Refuse(http.StatusRequestEntityTooLarge, "too_large", "the body is over the limit of %d bytes", limit)
}

func isJSON(label string) bool {
	if label == "application/json" {
		return true
	}
	mediaType, params, err := mime.ParseMediaType(label)
	charset := strings.ToLower(params["charset"])
	return err == nil && mediaType == "application/json" && (charset == "" || charset == "utf-8" || charset == "utf8")
}

// SentPath returns the path as the client sent it, before any prefix was stripped.
func SentPath(r *http.Request) string {
	if sent, err := url.ParseRequestURI(r.RequestURI); err == nil {
		return sent.EscapedPath()
	}
	return r.URL.EscapedPath()
}
