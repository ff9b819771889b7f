package wire

import (
	"slices"
	"strings"
)

// markers are what a model family puts round its reasoning, which a server that does not parse them
// leaves in the answer.
type markers struct {
	open string
	// ends holds the markers that end the reasoning. Only the first counts where open is missing.
	ends []string
	rarity
}

// rarity says how surely markers mean reasoning, and so where they count.
type rarity int

const (
	reserved rarity = iota // anywhere that they are not being talked about
	element                // the same, except that the answer may use the pair as XML after its start
	phrase                 // only as a pair that the reply begins with
)

// An opening marker comes before any shorter one that it begins with.
var reasoningMarkers = []markers{
	{"<think>", []string{"</think>"}, reserved}, // DeepSeek, Qwen, GLM, Nemotron, Phi and most others
	{"[THINK]", []string{"[/THINK]"}, reserved}, // Mistral
	{"◁think▷", []string{"◁/think▷"}, reserved}, // Kimi
	{"<|open|>think<|sep|>", []string{"<|close|>think<|sep|>"}, reserved},
	{"<seed:think>", []string{"</seed:think>"}, reserved},
	{"<mm:think>", []string{"</mm:think>"}, reserved}, // MiniMax
	{"<longcat_think>", []string{"</longcat_think>"}, reserved},
	{"<|channel>thought", []string{"<channel|>"}, reserved},            // Gemma
	{"<|START_THINKING|>", []string{"<|END_THINKING|>"}, reserved},     // Command
	{"<|inner_prefix|>", []string{"<|inner_suffix|>"}, reserved},       // Apertus
	{"<|begin_of_thought|>", []string{"<|end_of_thought|>"}, reserved}, // OpenThinker
	{"Here are my reasoning steps:", []string{aprielAnswer}, element},  // Apriel
	{"<|channel|>analysis<|message|>", harmonyEnds, reserved},          // gpt-oss
	{"<|channel|>analysis", harmonyEnds, reserved},
	{"<|channel|>commentary", harmonyEnds, reserved},
	{"assistantanalysis", []string{"assistantfinal"}, element}, // gpt-oss, from a server that drops special tokens
	{"<thought>", []string{"</thought>"}, element},             // EXAONE
	{"<Thought>", []string{"</Thought>"}, element},
	{"<thinking>", []string{"</thinking>"}, element},
	{"<reasoning>", []string{"</reasoning>"}, element},
	{"Here is my thought process:", graniteEnds, phrase},
	{"Here's my thought process:", graniteEnds, phrase},
}

const aprielAnswer = "[BEGIN FINAL RESPONSE]"

var (
	harmonyEnds = []string{"<|channel|>final", "<|end|>"}
	graniteEnds = []string{"Here is my response:", "Here's my response:"}

	// Some families wrap the answer too, in these.
	answerOpeners = []string{
		"<|start|>assistant", "<|channel|>final", "<|constrain|>json", "<|message|>", "<|START_RESPONSE|>",
		"<|START_TEXT|>", "<|begin_of_solution|>", "<|open|>response<|sep|>", aprielAnswer,
	}
	answerClosers = []string{
		"<|return|>", "<|end|>", "<|END_RESPONSE|>", "<|END_TEXT|>", "<|end_of_solution|>",
		"<|close|>response<|sep|>", "<|close|>message<|sep|>", "[END FINAL RESPONSE]",
	}
)

// EndsReasoning reports whether text holds a marker that ends reasoning even if none began it.
func EndsReasoning(text string) bool {
	return slices.ContainsFunc(reasoningMarkers, func(m markers) bool {
		return m.rarity != phrase && strings.Contains(text, m.ends[0])
	})
}

// ThinksUnannounced reports whether model is of a family whose reasoning can arrive as answer text
// with only a closing marker after it.
func ThinksUnannounced(model string) bool {
	return containsAny(strings.ToLower(model), "deepseek-r1", "qwq", "qwen3", "nemotron", "think", "exaone-deep")
}
