package provider

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/toolgen/toolgen/runtime"
)

const waitingVersion = 1

// waitingJSON is a [Waiting] as it is stored. What the model wrote is kept in strings, so that no
// encoder or database changes a byte of it: a service checks the signatures of reasoning, and arguments may not be JSON.
type waitingJSON struct {
	Version  int        `json:"version"`
	Provider string     `json:"provider"`
	Text     string     `json:"text,omitempty"`
	Reason   string     `json:"reason,omitempty"`
	Messages []string   `json:"messages"`
	Calls    []callJSON `json:"calls"`
	Answered []string   `json:"answered,omitempty"`
}

type callJSON struct {
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name"`
	Arguments string          `json:"arguments,omitempty"`
	Wire      string          `json:"wire,omitempty"`
	Refused   bool            `json:"refused,omitempty"` // the request had an Err, which is the outcome's
	Outcome   runtime.Outcome `json:"outcome"`
}

// MarshalJSON implements json.Marshaler.
func (w Waiting) MarshalJSON() ([]byte, error) {
	stored := waitingJSON{Version: waitingVersion, Provider: w.provider, Text: w.turn.Text, Reason: w.turn.Reason, Answered: w.answered}
	for _, message := range w.turn.Messages {
		stored.Messages = append(stored.Messages, string(message))
	}
	for i, c := range w.turn.Calls {
		stored.Calls = append(stored.Calls, callJSON{
			ID: c.ID, Name: c.Name, Arguments: string(c.Arguments), Wire: string(c.Wire),
			Refused: c.Err != nil, Outcome: w.turn.Outcomes[i],
		})
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements json.Unmarshaler.
func (w *Waiting) UnmarshalJSON(data []byte) error {
	var stored waitingJSON
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Version != waitingVersion {
		return fmt.Errorf("the waiting turn has version %d, and this release reads version %d", stored.Version, waitingVersion)
	}
	if len(stored.Calls) == 0 {
		return errors.New("the waiting turn has no calls")
	}
	turn := Turn{Text: stored.Text, Stop: Called, Reason: stored.Reason}
	for _, message := range stored.Messages {
		turn.Messages = append(turn.Messages, json.RawMessage(message))
	}
	for _, c := range stored.Calls {
		req := runtime.Request{ID: c.ID, Name: c.Name, Arguments: rawOrNil(c.Arguments), Wire: rawOrNil(c.Wire)}
		if c.Refused {
			req.Err = c.Outcome.Err
		}
		turn.Calls = append(turn.Calls, req)
		turn.Outcomes = append(turn.Outcomes, c.Outcome)
	}
	*w = Waiting{provider: stored.Provider, turn: turn, answered: stored.Answered}
	return nil
}

func rawOrNil(text string) json.RawMessage {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}
