// Command sdk writes the streams beside it from the types of OpenAI's Go SDK, and checks that the SDK reads each
// event, and all of request.json, as what it is meant to be. It is a module of its own so that neither nacre nor
// its tests depend on the SDK. Run it in this folder with `go run .`.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"

	"github.com/openai/openai-go/v3/responses"
)

// itemEvent has one kind of item where the SDK's events have a union, which would encode the fields of all kinds.
type itemEvent struct {
	Type        string `json:"type"`
	OutputIndex int    `json:"output_index"`
	Item        any    `json:"item"`
}

func added(index int, item any) itemEvent {
	return itemEvent{"response.output_item.added", index, item}
}
func done(index int, item any) itemEvent { return itemEvent{"response.output_item.done", index, item} }

func text(index int64, delta string) responses.ResponseTextDeltaEvent {
	return responses.ResponseTextDeltaEvent{OutputIndex: index, Delta: delta}
}

func summary(index int64, delta string) responses.ResponseReasoningSummaryTextDeltaEvent {
	return responses.ResponseReasoningSummaryTextDeltaEvent{ItemID: "rs_1", SummaryIndex: index, Delta: delta}
}

func said(id string, phase responses.ResponseOutputMessagePhase, words string) responses.ResponseOutputMessage {
	return responses.ResponseOutputMessage{
		ID: id, Status: "completed", Phase: phase,
		Content: []responses.ResponseOutputMessageContentUnion{{Type: "output_text", Text: words}},
	}
}

func call(number int, arguments string) responses.ResponseFunctionToolCall {
	return responses.ResponseFunctionToolCall{
		ID: fmt.Sprint("fc_", number), CallID: fmt.Sprint("call_", number), Name: "clock", Arguments: arguments,
	}
}

func ended(status responses.ResponseStatus) responses.Response {
	response := responses.Response{ID: "resp_1", Status: status}
	response.Usage.InputTokens = 120
	response.Usage.InputTokensDetails.CachedTokens = 100
	response.Usage.OutputTokens = 40
	response.Usage.OutputTokensDetails.ReasoningTokens = 30
	return response
}

func incomplete(reason string) responses.ResponseIncompleteEvent {
	event := responses.ResponseIncompleteEvent{Response: ended(responses.ResponseStatusIncomplete)}
	event.Response.IncompleteDetails.Reason = reason
	return event
}

func streams() map[string][]any {
	completed := responses.ResponseCompletedEvent{Response: ended(responses.ResponseStatusCompleted)}
	failed := responses.ResponseFailedEvent{Response: ended(responses.ResponseStatusFailed)}
	failed.Response.Error = responses.ResponseError{Code: responses.ResponseErrorCodeServerError, Message: "it broke"}
	thought := responses.ResponseReasoningItem{
		ID: "rs_1", EncryptedContent: "whole-seal", Status: "completed",
		Summary: []responses.ResponseReasoningItemSummary{{Text: "Two zones."}, {Text: "Ask twice."}},
	}
	return map[string][]any{
		"calls": {
			responses.ResponseCreatedEvent{Response: responses.Response{Status: responses.ResponseStatusInProgress}},
			added(0, responses.ResponseReasoningItem{ID: "rs_1", EncryptedContent: "partial"}),
			summary(0, "Two "), summary(0, "zones."), summary(1, "Ask twice."), done(0, thought),
			text(1, "Looking."), responses.ResponseTextDoneEvent{OutputIndex: 1, Text: "Looking."},
			done(1, said("msg_1", responses.ResponseOutputMessagePhaseCommentary, "Looking.")),
			added(2, call(1, "")), responses.ResponseFunctionCallArgumentsDeltaEvent{OutputIndex: 2, Delta: `{"zone":`},
			added(3, call(2, "")), responses.ResponseFunctionCallArgumentsDeltaEvent{OutputIndex: 2, Delta: `"UTC"}`},
			done(2, call(1, `{"zone":"UTC"}`)), done(3, call(2, "")), completed,
		},
		"answer": {
			responses.ResponseReasoningTextDeltaEvent{Delta: "Easy."},
			done(0, responses.ResponseReasoningItem{ID: "rs_2"}),
			text(1, "One moment."), done(1, said("msg_2", responses.ResponseOutputMessagePhaseCommentary, "One moment.")),
			done(2, said("msg_3", responses.ResponseOutputMessagePhaseFinalAnswer, "It is noon.")), completed,
		},
		"refusal":  {responses.ResponseRefusalDeltaEvent{Delta: "I cannot."}, completed},
		"length":   {text(0, "It is"), incomplete("max_output_tokens")},
		"filtered": {text(0, "It is"), incomplete("content_filter")},
		"failed":   {text(0, "It is"), failed},
		"error":    {text(0, "It is"), responses.ResponseErrorEvent{Code: "server_error", Message: "it broke"}},
	}
}

func write(name string, events []any) error {
	var stream bytes.Buffer
	for _, event := range events {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		var read responses.ResponseStreamEventUnion
		if err := json.Unmarshal(data, &read); err != nil || read.AsAny() == nil {
			return fmt.Errorf("the SDK does not know the event %s", data)
		}
		fmt.Fprintf(&stream, "event: %s\ndata: %s\n\n", read.Type, data)
	}
	return os.WriteFile(name+".sse", stream.Bytes(), 0o644)
}

// checkRequest fails if the request loses or changes anything on its way through the SDK's types.
func checkRequest(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var params responses.ResponseNewParams
	if err := json.Unmarshal(data, &params); err != nil {
		return err
	}
	// The union takes every message for its first kind, which has no id.
	var raw struct{ Input []json.RawMessage }
	_ = json.Unmarshal(data, &raw)
	for i, item := range params.Input.OfInputItemList {
		if item.OfMessage != nil && item.OfMessage.Role == "assistant" {
			var reply responses.ResponseOutputMessageParam
			if err := json.Unmarshal(raw.Input[i], &reply); err != nil {
				return err
			}
			params.Input.OfInputItemList[i] = responses.ResponseInputItemUnionParam{OfOutputMessage: &reply}
		}
	}
	again, err := json.Marshal(params)
	if err != nil {
		return err
	}
	var sent, read map[string]any
	_ = json.Unmarshal(data, &sent)
	_ = json.Unmarshal(again, &read)
	delete(sent, "stream") // the SDK adds it as it sends
	if !reflect.DeepEqual(sent, read) {
		return fmt.Errorf("the SDK reads %s as %s", path, again)
	}
	return nil
}

func main() {
	for name, events := range streams() {
		if err := write(name, events); err != nil {
			log.Fatal(err)
		}
	}
	if err := checkRequest("request.json"); err != nil {
		log.Fatal(err)
	}
}
