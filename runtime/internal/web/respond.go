// Package web is what the HTTP handlers share: the guard that checks a request,
// the reading of its body, and the writing of JSON and of errors.
package web

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
)

// Header values that every answer shares, so that none allocates them.
var (
	jsonType    = []string{"application/json"}
	problemType = []string{ProblemType}
	noStore     = []string{"private, no-store"}
	noSniff     = []string{"nosniff"}
)

// bufferedBytes is the size up to which net/http sets Content-Length by itself.
const bufferedBytes = 2048

// Private keeps an answer, which may be for one caller only, out of every
// cache, and keeps a browser from taking it for another media type.
func Private(h http.Header) {
	h["Cache-Control"], h["X-Content-Type-Options"] = noStore, noSniff
}

// WriteJSON answers 200 with a body that is JSON already.
func WriteJSON(w http.ResponseWriter, body []byte) { write(w, http.StatusOK, jsonType, body) }

// WriteValue answers 200 with value's JSON.
func WriteValue(w http.ResponseWriter, value any) error { return WriteStatus(w, http.StatusOK, value) }

// WriteStatus answers with value's JSON.
func WriteStatus(w http.ResponseWriter, status int, value any) error {
	body, err := marshal(value)
	if err == nil {
		write(w, status, jsonType, body)
	}
	return err
}

func write(w http.ResponseWriter, status int, mediaType []string, body []byte) {
	h := w.Header()
	Private(h)
	h["Content-Type"] = mediaType
	if len(body) > bufferedBytes {
		h["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the client has gone
}

func marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(value)
	return out.Bytes(), err
}
