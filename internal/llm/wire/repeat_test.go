package wire

import (
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

type carrying struct {
	Delta struct {
		Content Scalar `json:"content"`
	} `json:"delta"`
	Other  Scalar `json:"other"`
	Finish string `json:"finish"`
}

func (c *carrying) Carried() (string, *string) { return "content", (*string)(&c.Delta.Content) }

func TestRepeatsDecodeAsTheyWouldAlone(t *testing.T) {
	forms := []string{
		`{"delta":{"content":@},"finish":""}`, `{"delta":{"content":@},"finish":"stop"}`, `{"delta":{"content":@},"finish":""   }`,
		`{"created_at":@, "delta": {"content": @}, "obfuscation": @}`, `{"other":{"content":@},"delta":{"content":@}}`,
		`{"delta":{"content":@,"content":@}}`, `{"other":"content","delta":{"content":@}}`, `{"delta":{"content":@},"other":@}`,
		`{"delta":{"c\u006fntent":@},"x":{"content":@}}`, `{"delta":{"content":@},"finish":""} }`,
	}
	values := []string{`"a"`, `"a"`, `"b c"`, `""`, `"\"\\\n"`, `"\ud83d"`, `"\ud83d\ude00é"`, "\"\xff\"", `6`, `null`, `"a"},"finish":"x","y":{"z":"`, `"open`, `"\q"`}
	random := rand.New(rand.NewPCG(1, 2))
	var decoder eventDecoder[carrying]
	form, repeats := 0, 0
	for range 50_000 {
		if random.IntN(6) == 0 {
			form = random.IntN(len(forms))
		}
		data := forms[form]
		for strings.Contains(data, "@") {
			data = strings.Replace(data, "@", values[random.IntN(len(values))], 1)
		}
		if _, repeated := decoder.match(unpadded([]byte(data))); repeated {
			repeats++
		}
		got, err := decoder.decode([]byte(data))
		if alone, aloneErr := Decode[carrying]([]byte(data)); (err == nil) != (aloneErr == nil) || (err == nil && *got != alone) {
			t.Fatalf("%s gave %+v, %v; alone it gives %+v, %v", data, got, err, alone, aloneErr)
		}
	}
	want.Equal(t, repeats > 3000, true)
}
