package rest

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/runtime"
	"github.com/toolgen/toolgen/runtime/internal/translate"
	"github.com/toolgen/toolgen/runtime/internal/web"
)

const pendingPath = "/pending/"

// An accepted is the body of a 202. It is not a [runtime.Pending], which is for the application alone.
type accepted struct {
	Code    runtime.Failure `json:"code"`
	Detail  string          `json:"detail"`
	ID      string          `json:"id"`
	Expires time.Time       `json:"expires,omitzero"`
}

// writeAccepted answers 202. Location is relative, so that it holds under any prefix and behind a proxy.
func writeAccepted(w http.ResponseWriter, body accepted) error {
	body.Code = runtime.FailedPending
	w.Header().Set("Location", ".."+pendingPath+body.ID)
	return web.WriteStatus(w, http.StatusAccepted, body)
}

// outcome answers as the call with this ID would have, had it not waited.
func (h *handler) outcome(ctx context.Context, w http.ResponseWriter, id string) error {
	outcome, err := h.reg.OutcomeOf(ctx, id)
	switch {
	case errors.Is(err, runtime.ErrPending):
		return writeAccepted(w, accepted{ID: id, Detail: "the call waits for approval, or is running; ask again later"})
	case errors.Is(err, runtime.ErrUnknownPending):
		const message = "this caller has no such call on record; if there was one, it may or may not have run"
		return web.Refuse(http.StatusNotFound, "unknown_pending", message)
	case err != nil:
		return err
	}
	return writeOutcome(w, outcome.Result, outcome.Err)
}

const acceptedSchema = `{
	"type": "object",
	"description": "A call that has no outcome yet.",
	"properties": {
		"code": {"type": "string", "enum": ["pending"]},
		"detail": {"type": "string", "description": "The same, worded for a model."},
		"id": {"type": "string", "description": "Names the call in GET /pending/{id}."},
		"expires": {"type": "string", "format": "date-time", "description": "When the call is denied if nobody has answered."}
	},
	"required": ["code", "detail", "id"]
}`

const outcomeOperation = `{
	"description": "Gives the outcome of a call that was answered with 202, because it waited for approval.",
	"x-ibm-operation": {"action": "retrieve"},
	"parameters": [{"name": "id", "in": "path", "required": true, "description": "The id in that answer.", "schema": {"type": "string"}}],
	"responses": {"200": {"description": "The tool's result.", "content": {"application/json": {"schema": {}}}}}
}`

func acceptedResponse(description string) *jsontree.Value {
	location := texts("description", "Where to get the outcome.").Set("schema", texts("type", "string"))
	return texts("description", description).
		Set("headers", object("Location", location)).
		Set("content", content("application/json", "Pending"))
}

// outcomeOpenAPI describes GET /pending/{id}, under an operationId that none of ops has.
func outcomeOpenAPI(ops []operation) *jsontree.Value {
	id := translate.UnusedName("get_pending_outcome", func(id string) bool {
		return slices.ContainsFunc(ops, func(op operation) bool { return op.id == id })
	})
	get := jsontree.MustParse(outcomeOperation).Set("operationId", jsontree.NewString(id))
	responses := get.Get("responses")
	add(responses, "202", acceptedResponse("The call still waits for approval, or is running."))
	addFailures(responses)
	responses.Get("404").Set("description", jsontree.NewString("This caller has no such call on record, or may no longer use its tool."))
	return get
}
