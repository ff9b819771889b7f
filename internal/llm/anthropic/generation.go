package anthropic

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"nacre/internal/llm/wire"
)

// generation is what a model's id says about the parameters it takes. It is zero for a model that
// is not a Claude, as when another server imitates the protocol.
type generation struct {
	family  string // opus, sonnet, haiku and so on
	version int    // 406 for 4.6
}

// parseModel reads ids such as claude-opus-4-6, claude-3-5-haiku-20241022 and
// anthropic/claude-sonnet-4.5.
func parseModel(id string) generation {
	_, name, isClaude := strings.Cut(strings.ToLower(id), "claude-")
	if !isClaude {
		return generation{}
	}
	var family string
	var numbers []int
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-.@:[", r) }) {
		number, err := strconv.Atoi(word)
		if err != nil {
			family = cmp.Or(family, word)
			continue
		}
		if number >= 100 {
			break // a date
		}
		numbers = append(numbers, number)
	}
	numbers = append(numbers, 0, 0)
	return generation{family, numbers[0]*100 + numbers[1]}
}

func (g generation) thinksAdaptively() bool { return g.version >= 406 }

func (g generation) thinksUnasked() bool { return g.version >= 500 }

func (g generation) alwaysThinks() bool {
	return (g.version >= 505 && g.family != "haiku") || g.family == "fable" || g.family == "mythos"
}

// outputCap is a value for the required max_tokens that the model accepts and that leaves room for
// thinking, which counts against it.
func (g generation) outputCap() int {
	switch {
	case g.version >= 405:
		return 64000
	case g.version >= 307:
		return 32000
	case g.version == 300:
		return 4096
	}
	return 8192
}

// NewestOpus returns the Opus of the highest version among models, or "" if there is none.
func NewestOpus(models []wire.Model) string {
	isOther := func(m wire.Model) bool { return parseModel(m.ID).family != "opus" }
	opuses := slices.DeleteFunc(slices.Clone(models), isOther)
	if len(opuses) == 0 {
		return ""
	}
	return slices.MaxFunc(opuses, func(a, b wire.Model) int {
		return cmp.Compare(parseModel(a.ID).version, parseModel(b.ID).version)
	}).ID
}
