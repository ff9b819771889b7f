package llm

import (
	"testing"

	"nacre/internal/message"
	"nacre/internal/message/picture"
	"nacre/internal/testkit/fakellm"
	"nacre/internal/testkit/want"
)

func TestAnImageIsNotSentToAModelWithNoVision(t *testing.T) {
	const textOnly, sighted = `{"capabilities":["completion"]}`, `{"capabilities":["completion","vision"]}`
	type routes = map[string]string
	for name, c := range map[string]struct {
		service string
		routes  routes
		refused bool
	}{
		"Ollama's description": {"ollama", routes{"/api/show": textOnly}, true},
		"Ollama's list": {"ollama", routes{
			"/api/tags": `{"models":[{"name":"fake","capabilities":["completion"],"details":{"context_length":8192}}]}`,
		}, true},
		"Ollama under /v1": {"own", routes{"/api/version": `{"version":"0.24.0"}`, "/api/show": textOnly}, true},
		"a list of modalities": {"openrouter", routes{
			"/models": `{"data":[{"id":"fake","architecture":{"input_modalities":["text"]}}]}`,
		}, true},
		"vision in Ollama":       {"ollama", routes{"/api/show": sighted}, false},
		"an older Ollama":        {"ollama", routes{"/api/show": `{}`}, false},
		"an imitation of Ollama": {"own", routes{"/api/show": textOnly}, false},
		"vision in a list":       {"own", routes{"/models": `{"data":[{"id":"fake","input_modalities":["image"]}]}`}, false},
		"a list that is silent":  {"groq", nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.service, hello)
			for path, answer := range c.routes {
				r.server.Route(path, fakellm.Reply{Raw: answer})
			}
			question := withImage(picture.PNG, []byte("png"))
			if !c.refused {
				want.Contains(t, r.body(Prompt{Messages: []message.Message{question}}), "cG5n")
				return
			}
			reply, err := r.send(Prompt{Messages: []message.Message{question}})
			want.Error(t, err, "fake cannot see images")
			want.Equal(t, reply.Finish, message.Rejected)
			want.Equal(t, len(r.server.Chats()), 0)

			want.Contains(t, r.body(goingOn(question)), "An image was here")
			want.Contains(t, r.said(), "an image is left out: fake cannot see images")
		})
	}
}

func TestADocumentGoesWithoutThePagesThatAModelCannotSee(t *testing.T) {
	question := withImage(picture.PNG, []byte("png"))
	question.Parts[0].Image.Optional = true
	prompt := Prompt{Messages: []message.Message{question}}

	known := newRig(t, "ollama", hello)
	known.server.Route("/api/show", fakellm.Reply{Raw: `{"capabilities":["completion"]}`})
	want.Contains(t, known.body(prompt), "An image was here")
	want.Contains(t, known.said(), "is left out")

	unknown := newRig(t, "groq", fakellm.Reply{Status: 400, Text: "content must be a string"}, hello)
	want.Contains(t, unknown.body(prompt), "An image was here")
	want.Contains(t, unknown.said(), "without the pages that are images")
}
