package session

import (
	"testing"

	"nacre/internal/message"
	"nacre/internal/secret"
	"nacre/internal/testkit/want"
)

func TestAttachmentsAreStoredAndNotGuessed(t *testing.T) {
	const lookalike = `<attachment name="typed">`
	store := Store{Folder: t.TempDir(), Masker: secret.NewMasker("", true), Warn: func(text string) { t.Error(text) }}
	writer := store.New(Chat)
	writer.Write(Entry{Type: Message, Message: new(message.FromUser(lookalike))})
	writer.Write(Entry{Type: Message, Message: new(message.FromUser("why", message.Text("data").Labelled("a.txt")))})
	writer.Close()
	conversation, err := store.Read(writer.ID())
	want.NoError(t, err)
	want.Equal(t, conversation.Messages[0].Parts[0].Attached, "")
	want.Equal(t, conversation.Messages[1].Parts[0].Attached, "a.txt")
	want.Equal(t, message.CountAttachments(conversation.Messages), 1)
}

func TestAListOfAttachmentsMayBeMissingOrWrong(t *testing.T) {
	const entry = `{"type":"message","message":{"role":"user","parts":[{"kind":"text","text":"<attachment name=\"a b\">"}]}`
	for list, name := range want.Cases(t, map[string]string{"": "a b", `,"attachments":[{"part":-1,"name":"x"},{"part":1,"name":"y"}]`: ""}) {
		var decoded Entry
		want.NoError(t, decode([]byte(entry+list+"}"), &decoded))
		want.Equal(t, decoded.Message.Parts[0].Attached, name)
	}
}
