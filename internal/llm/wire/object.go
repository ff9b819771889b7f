package wire

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Object is a JSON object that keeps the order of its members, in which a model writes a schema's properties.
type Object []Member

// Member is a name and its value.
type Member struct {
	Name  string
	Value jsontext.Value
}

// ParseObject returns the members of value, whose bytes they share. Anything but an object has none.
func ParseObject(value jsontext.Value) Object {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), lenient)
	if opening, _ := decoder.ReadToken(); opening.Kind() != '{' {
		return nil
	}
	var object Object
	for decoder.PeekKind() == '"' {
		token, _ := decoder.ReadToken() // a fault here is also the value's
		name := token.String()
		read, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		end := int(decoder.InputOffset())
		object = append(object, Member{name, value[end-len(read) : end]})
	}
	return object
}

// Get returns the value of the member with that name, or nil.
func (o Object) Get(name string) jsontext.Value {
	if at := slices.IndexFunc(o, func(m Member) bool { return m.Name == name }); at >= 0 {
		return o[at].Value
	}
	return nil
}

// merged returns o with patch applied as RFC 7396 has it: objects merge, null removes, and all else replaces.
func (o Object) merged(patch Object) Object {
	for _, change := range patch {
		if change.Value.Kind() == '{' {
			change.Value = Encode(ParseObject(o.Get(change.Name)).merged(ParseObject(change.Value)))
		}
		o = slices.DeleteFunc(o, func(m Member) bool { return m.Name == change.Name })
		if change.Value.Kind() != 'n' {
			o = append(o, change)
		}
	}
	return o
}

// MarshalJSONTo implements json.MarshalerTo.
func (o Object) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, member := range o {
		if err := encoder.WriteToken(jsontext.String(member.Name)); err != nil {
			return err
		}
		if err := encoder.WriteValue(member.Value); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndObject)
}
