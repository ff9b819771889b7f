package llm

import (
	"bytes"
	"image"
	"image/gif"
	"testing"

	"nacre/internal/message"
	"nacre/internal/message/picture"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func withImage(mediaType string, data []byte) message.Message {
	return message.FromUser("look", message.Part{Kind: message.ImagePart, Image: &message.Image{MediaType: mediaType, Data: data}})
}

func TestAnImageIsConvertedOnlyWhereItMustBe(t *testing.T) {
	var data bytes.Buffer
	want.NoError(t, gif.Encode(&data, image.NewGray(image.Rect(0, 0, 4, 4)), nil))
	prompt := Prompt{Messages: []message.Message{withImage(picture.GIF, data.Bytes())}}
	want.Contains(t, newRig(t, "anthropic", hello).body(prompt), picture.GIF)
	want.Contains(t, newRig(t, "gemini", hello).body(prompt), picture.PNG)
	want.Equal(t, prompt.Messages[0].Images()[0].MediaType, picture.GIF)
}

func goingOn(first message.Message) Prompt {
	answer := message.Message{Role: message.Assistant, Parts: []message.Part{message.Text("seen")}}
	return Prompt{Messages: []message.Message{first, answer, message.FromUser("and?")}}
}

func TestAnEarlierImageNeverEndsTheConversation(t *testing.T) {
	blind := fakellm.Reply{Status: 404, Text: "No endpoints found that support image input"}
	r := newRig(t, "openrouter", blind, hello)
	want.Contains(t, r.body(goingOn(withImage(picture.PNG, []byte("png")))), "An image was here")
	want.Contains(t, r.said(), "without the earlier images")

	r = newRig(t, "groq", hello)
	want.Contains(t, r.body(goingOn(withImage(picture.TIFF, []byte("damaged")))), "An image was here")
	reply, err := r.send(Prompt{Messages: []message.Message{withImage(picture.TIFF, []byte("damaged"))}})
	want.Error(t, err, "TIFF image must be converted")
	want.Equal(t, reply.Finish, message.Rejected)
}
