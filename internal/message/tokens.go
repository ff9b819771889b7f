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
		count += int(thirdsOfByte[c])
	}
	return count
}

// thirdsOfByte is a table because a branch for each byte is mispredicted often, and takes several times as long.
var thirdsOfByte = func() (table [256]uint8) {
	for c := range table {
		if c == ' ' || (c|0x20 >= 'a' && c|0x20 <= 'z') {
			table[c] = 1
		} else if utf8.RuneStart(byte(c)) {
			table[c] = 3
		}
	}
	return table
}()
