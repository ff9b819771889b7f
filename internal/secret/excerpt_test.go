package secret

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

// inLines lays data out in lines, each after a margin that may show its number.
func inLines(data string, width int, margin string) (text string) {
	for number := 5; data != ""; number++ {
		line := upTo(data, width)
		text += strings.ReplaceAll(margin, "%d", fmt.Sprint(number)) + line + "\n"
		data = data[len(line):]
	}
	return text
}

func TestAKeyWithoutItsHeaderIsMasked(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	material := make([]byte, 300)
	_, _ = random.Read(material)
	encoded := func(der []byte, err error) string {
		want.NoError(t, err)
		return base64.StdEncoding.EncodeToString(der)
	}
	curveKey, err := ecdsa.GenerateKey(elliptic.P256(), random)
	want.NoError(t, err)
	var (
		key     = encoded(material, nil)
		prose   = encoded([]byte(strings.Repeat("Nothing to hide here. ", 9)), nil)
		digests = hex.EncodeToString(material)
		edwards = encoded(x509.MarshalPKCS8PrivateKey(ed25519.NewKeyFromSeed(material[:ed25519.SeedSize])))
		curve   = encoded(x509.MarshalECPrivateKey(curveKey))
		public  = encoded(x509.MarshalPKIXPublicKey(&curveKey.PublicKey))
		openSSH = encoded(append([]byte("openssh-key-v1\x00"), material...), nil)
	)
	for name, c := range map[string]struct{ text, secret string }{
		"PEM":                {inLines(key[:192], 64, ""), key[:192]},
		"OpenSSH with CRLF":  {key[:70] + "\r\n" + key[70:140], key[:140]},
		"a short last line":  {inLines(key[:84], 64, ""), key[:84]},
		"cat -n":             {inLines(key, 64, "    %d\t"), key},
		"grep -n":            {inLines(key, 70, "%d:"), key},
		"grep's context":     {inLines(key, 64, "deploy/prod.txt-%d-"), key},
		"a diff":             {inLines(key[:192], 64, "+"), key[:192]},
		"one line of a .key": {inLines(key[:64], 64, "certs/server.key:%d:"), key[:64]},
		"one of OpenSSH's":   {key[:70], key[:70]},
		"Ed25519":            {"blob=" + edwards, edwards},
		"SEC 1 in JSON":      {`{"d": "` + curve + `"}`, curve},
		"OpenSSH in a line":  {"it is " + openSSH + " now", openSSH},
		"after a footer":     {"-----END CERTIFICATE-----\n" + inLines(key, 64, ""), key},

		"one digest":        {text: key[:64]},
		"named digests":     {text: inLines(key[:128], 64, "sha384-")},
		"digests in hex":    {text: inLines(digests[:128], 64, "")},
		"encoded prose":     {text: inLines(prose, 64, "")},
		"a public key":      {text: inLines(public, 64, "")},
		"a certificate":     {text: "-----BEGIN CERTIFICATE-----\n" + inLines(key, 64, "")},
		"a signature's end": {text: inLines(key, 64, "") + "=Qx3f\n-----END PGP SIGNATURE-----"},
	} {
		t.Run(name, func(t *testing.T) {
			// The search takes strides, so a key must be found at every distance from the start.
			for lead := range pemWidth {
				text := strings.Repeat(".", lead) + "\n" + c.text + "\n$ exit\n"
				masked := NewMasker("", true).Mask(text)
				if c.secret == "" {
					want.Equal(t, masked, text)
				}
				for at := 0; at+6 <= len(c.secret); at++ {
					want.Lacks(t, masked, c.secret[at:at+6])
				}
				want.Equal(t, strings.HasSuffix(masked, "\n$ exit\n"), true)
			}
		})
	}
}

func TestTheRestOfAValueThatIsSplitOverLinesIsMasked(t *testing.T) {
	const head, middle, tail = "q8ZrT2vLx9KpW4mN7bYc", "H3sD6fGj1Ae5Uo0iRzXw", "7nB2kVq9Lm"
	for _, split := range []string{"\n", "\r\n", "\\\n", "\n    "} {
		masked := NewMasker("", true).Mask("API_TOKEN=" + head + split + middle + split + tail + "\nPORT=8080\n")
		for _, part := range []string{head, middle, tail} {
			want.Lacks(t, masked, part)
		}
		want.Contains(t, masked, "\nPORT=8080\n")
	}
	for _, next := range []string{"S3_BUCKET_2=logs", "getUserById()", "k8s-v1beta1: true", "2027-01-04T10:00:00Z done"} {
		want.Contains(t, NewMasker("", true).Mask("API_TOKEN="+head+"\n"+next), next)
	}
}

func TestAWordThatNamesNoVariableIsAPassword(t *testing.T) {
	for text, isSecret := range map[string]bool{
		"user = ann\npassword = my_word\n":                     true,
		"passdb {\n  driver = sql\n  password = BlueFox\n}":    true,
		"def f(my_word):\n    password = my_word\n":            false,
		"app.py:12:    password = my_word\n":                   false,
		"user = ann\npassword = db_password\n":                 false,
		"user = ann\npassword = settings.value\n":              false,
		"+    password = my_word\n-    password = other_one\n": false,
	} {
		if masked := NewMasker("", true).Mask(text); (masked != text) != isSecret {
			t.Errorf("%q became %q", text, masked)
		}
	}
}
