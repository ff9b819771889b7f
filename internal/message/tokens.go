package message

import "unicode/utf8"

// EstimateTokens errs on the high side. Letters come three or more to a token, while digits,
// punctuation and other scripts can take a token each. Reasoning is not counted, since little of
// it is ever sent back.
func EstimateTokens(system string, tools []ToolSpec, history []Message) int {
	const imageTokens = 1500
	total := thirds(system)
	for _, tool := range tools {
		total += thirds(tool.Description) + thirds(string(tool.Parameters))
	}
	for _, m := range history {
		for _, part := range m.Parts {
			total += thirds(part.readByModel())
		}
		total += 3 * imageTokens * len(m.Images())
	}
	return total / 3
}

func thirds(text string) int {
	count := 0
	for _, c := range []byte(text) {
		if c == ' ' || (c|0x20 >= 'a' && c|0x20 <= 'z') {
			count++
		} else if utf8.RuneStart(c) {
			count += 3
		}
	}
	return count
}
