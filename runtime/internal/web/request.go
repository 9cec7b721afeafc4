package web

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strings"
)

// maxReserved is the most memory that a Content-Length header can reserve before the body has arrived.
const maxReserved = 1 << 20

// ReadJSON returns a body of up to limit bytes. One that is not empty must be
// labelled as JSON, which no HTML form can do.
func ReadJSON(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	contentType, encoding := r.Header.Get("Content-Type"), r.Header.Get("Content-Encoding")
	if !isJSON(contentType) && (contentType != "" || r.ContentLength != 0) {
		return nil, unsupported("the body must be JSON in UTF-8: send Content-Type: application/json")
	}
	if encoding != "" && !strings.EqualFold(encoding, "identity") {
		return nil, unsupported("the body must not be compressed: leave out Content-Encoding")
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
	reserved := min(max(r.ContentLength, 0), maxReserved)
	body := bytes.NewBuffer(make([]byte, 0, reserved+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
	if err == nil {
		return body.Bytes(), nil
	}
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge(over.Limit)
	}
	return nil, Refuse(http.StatusBadRequest, "unreadable_body", "the body could not be read: %v", err)
}

func tooLarge(limit int64) error {
	return Refuse(http.StatusRequestEntityTooLarge, "too_large", "the body is over the limit of %d bytes", limit)
}

func unsupported(detail string) error {
	return Refuse(http.StatusUnsupportedMediaType, "unsupported_media_type", "%s", detail)
}

func isJSON(contentType string) bool {
	if contentType == "application/json" {
		return true
	}
	mediaType, params, err := mime.ParseMediaType(contentType)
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

// SentURL returns the URL that the client asked for, without its query.
func SentURL(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host + SentPath(r)
	}
	return "http://" + r.Host + SentPath(r)
}
