package wire

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nacre/internal/message"
)

// lenient tolerates the lone surrogates and repeated names that services do send.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Decode parses JSON from a service.
func Decode[T any](data []byte) (T, error) {
	var value T
	err := json.Unmarshal(data, &value, lenient)
	return value, err
}

// Encode returns the JSON for one of our own request types, which cannot fail to encode.
func Encode[T any](value T) jsontext.Value { return encode(value, nil) }

// EncodeBody is Encode for the body that translates request, with the user's extra members for conn merged in.
// Sizing its buffer in advance spares several copies of a large attachment.
func EncodeBody[T any](conn *Conn, body T, request Request) jsontext.Value {
	encoded := encode(body, message.BufferForJSON(request.TextSize()))
	if len(conn.ExtraBody) == 0 {
		return encoded
	}
	merged := ParseObject(encoded).merged(ParseObject(conn.ExtraBody))
	return encode(merged, make([]byte, 0, len(encoded)+len(conn.ExtraBody)))
}

func encode[T any](value T, buffer []byte) jsontext.Value {
	data := bytes.NewBuffer(buffer)
	if err := json.MarshalWrite(data, value, lenient); err != nil {
		panic(err)
	}
	return data.Bytes()
}

// Scalar is a field that services send as a string or as a number. Any other JSON is kept as its
// source text, and null is empty.
type Scalar string

// UnmarshalJSON accepts any value.
func (s *Scalar) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case 'n':
		*s = ""
	case '"':
		text, _ := jsontext.AppendUnquote(nil, data) // its only complaint is bad UTF-8, which it replaces
		*s = Scalar(text)
	default:
		*s = Scalar(data)
	}
	return nil
}

// Function declares a tool in the shape that OpenAI defined and Ollama borrowed.
type Function struct {
	Type     string `json:"type"`
	Function struct {
		Name        string         `json:"name"`
		Description string         `json:"description"`
		Parameters  jsontext.Value `json:"parameters"`
	} `json:"function"`
}

// Functions declares tools.
func Functions(tools []message.ToolSpec) []Function {
	functions := make([]Function, len(tools))
	for i, tool := range tools {
		functions[i].Type = "function"
		declared := &functions[i].Function
		declared.Name = tool.Name
		declared.Description = tool.Description
		declared.Parameters = tool.Parameters
	}
	return functions
}
