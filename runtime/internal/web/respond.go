// Package web holds what the HTTP handlers do alike with a
// request and its answer.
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

// The server states the length of a body up to this size by itself.
const bufferedBytes = 2048

// Private keeps an answer, which may be for one caller only, out of every
// cache, and keeps a browser from taking it for another media type.
func Private(h http.Header) {
	h["Cache-Control"], h["X-Content-Type-Options"] = noStore, noSniff
}

// WriteJSON answers 200 with a body that is JSON already.
func WriteJSON(w http.ResponseWriter, body []byte) { write(w, http.StatusOK, jsonType, body) }

// WriteValue answers 200 with value's JSON.
func WriteValue(w http.ResponseWriter, value any) error {
	body, err := marshal(value)
	if err == nil {
		WriteJSON(w, body)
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
	_, _ = w.Write(body) // it fails only when nobody is left to tell
}

func marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	err := enc.Encode(value)
	return out.Bytes(), err
}
