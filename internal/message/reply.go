package message

// Reply is one response from a model, complete or not.
type Reply struct {
	Message Message
	Usage   Usage
	Finish  Finish
	// Reason is the service's own account of why it Refused, if it gave one.
	Reason string
}

// Finish says why a reply ended.
type Finish string

// The ways a reply ends. Only Stop and ToolCalls are normal.
const (
	Stop        Finish = "stop"
	ToolCalls   Finish = "tool_calls"
	Length      Finish = "length"
	Refused     Finish = "refused"
	Rejected    Finish = "rejected" // the request itself was at fault, and would be again
	Interrupted Finish = "interrupted"
	Failed      Finish = "error"
)

// Usage counts tokens. Input includes Cached, and Output includes Reasoning.
type Usage struct {
	Input     int `json:"input_tokens"`
	Output    int `json:"output_tokens"`
	Cached    int `json:"cached_tokens"`
	Reasoning int `json:"reasoning_tokens"`
	// Cost is in US dollars, and nil unless the service reported it.
	Cost *float64 `json:"cost_usd,omitzero"`
}

// Add returns the usage of two requests together.
func (u Usage) Add(other Usage) Usage {
	u.Input += other.Input
	u.Output += other.Output
	u.Cached += other.Cached
	u.Reasoning += other.Reasoning
	if other.Cost != nil {
		cost := *other.Cost
		if u.Cost != nil {
			cost += *u.Cost
		}
		u.Cost = &cost
	}
	return u
}

// Watcher is told of each piece of an answer as it arrives: text, reasoning, a whole tool call or
// its result. An error from it abandons the answer.
type Watcher func(Part) error
