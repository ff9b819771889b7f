package key

import (
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/testkit/mutate"
	"nacre/internal/testkit/want"
)

func pressed(reads ...string) (keys []Key, unfinished string) {
	for _, read := range reads {
		for unfinished += read; unfinished != ""; {
			next, length := Next([]byte(unfinished))
			if length == 0 {
				break
			}
			keys, unfinished = append(keys, next), unfinished[length:]
		}
	}
	return keys, unfinished
}

func FuzzNext(f *testing.F) {
	seeds := []string{"a你\x1bé\x1b[1;5C\x1bOA\x1b[[A\x1b\x1b[3~\n", "\x1b[200~a\x1b[A\n\x1b[201~\x1b[27;2;13~\x7f"}
	mutate.Fuzz(f, seeds, 1000, func(t *testing.T, sent string, random *rand.Rand) {
		// These two are told apart by what arrives with them.
		sent = strings.NewReplacer("\r\n", "\n", string(CtrlC), "c").Replace(strings.ReplaceAll(sent, "\r\r", "\n"))
		keys, unfinished := pressed(sent)
		keysInPieces, unfinishedInPieces := pressed(mutate.Pieces(sent, random)...)
		want.Equal(t, keysInPieces, keys)
		want.Equal(t, unfinishedInPieces, unfinished)
	})
}
