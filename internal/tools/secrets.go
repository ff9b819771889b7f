package tools

import (
	"context"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"nacre/internal/secret"
)

// concealed returns a placeholder for value, which the model can pass on without seeing the value.
func concealed(masker *secret.Masker, value string) Output {
	const guidance = "The user sees the real value wherever you write that placeholder. Write it exactly, in backticks."
	return Text(masker.Conceal(value)).withGuidance("\n\n" + guidance)
}

// checkPlaceholders keeps a tool from taking a placeholder that the model has altered for ordinary text.
func checkPlaceholders(masker *secret.Masker, text string) error {
	if masker.Damaged(text) != "" || !slices.Equal(secret.Mentioned(text), secret.Placeholders(text)) {
		return errors.New("a placeholder has been cut or changed; write it exactly as you were given it")
	}
	return nil
}

// hashEncode works on the secrets behind any placeholders. Its result would give those away, so it is then one too.
func hashEncode(masker *secret.Masker) Tool {
	type arguments struct {
		Text      Literal `json:"text"`
		Algorithm string  `json:"algorithm"`
	}
	run := func(_ context.Context, _ *Use, given arguments) (Output, error) {
		text := string(given.Text)
		if err := checkPlaceholders(masker, text); err != nil {
			return Output{}, err
		}
		placeholders := secret.Placeholders(text)
		for _, placeholder := range placeholders {
			value, known := masker.Reveal(placeholder)
			if !known {
				return Output{}, fmt.Errorf("the secret behind %s is not known in this run", placeholder)
			}
			text = strings.ReplaceAll(text, placeholder, value)
		}
		result, err := transform(given.Algorithm, []byte(text))
		if err == nil && len(placeholders) > 0 {
			return concealed(masker, result), nil
		}
		return Text(result), err
	}
	return Define("hash_encode", "Hash text, or encode or decode it as Base64.", run,
		Parameter{"algorithm", "One of md5, sha1, sha256, sha512, base64 and base64_decode."})
}

func transform(algorithm string, text []byte) (string, error) {
	switch strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(algorithm)) {
	case "md5":
		return fmt.Sprintf("%x", md5.Sum(text)), nil
	case "sha1":
		return fmt.Sprintf("%x", sha1.Sum(text)), nil
	case "sha256":
		return fmt.Sprintf("%x", sha256.Sum256(text)), nil
	case "sha512":
		return fmt.Sprintf("%x", sha512.Sum512(text)), nil
	case "base64", "base64encode":
		return base64.StdEncoding.EncodeToString(text), nil
	case "base64decode":
		unpadded := strings.TrimRight(string(text), "= \r\n")
		standard := strings.NewReplacer("-", "+", "_", "/", " ", "").Replace(unpadded)
		decoded, err := base64.RawStdEncoding.DecodeString(standard)
		switch {
		case err != nil:
			return "", errors.New("the text is not Base64")
		case !utf8.Valid(decoded):
			return fmt.Sprintf("%d bytes that are not text; in hexadecimal: %x", len(decoded), decoded), nil
		}
		return string(decoded), nil
	}
	const known = "md5, sha1, sha256, sha512, base64 or base64_decode"
	return "", fmt.Errorf("there is no algorithm %q; use %s", algorithm, known)
}

func passwordGen(masker *secret.Masker) Tool {
	type arguments struct {
		Length    Count  `json:"length,omitempty"`
		Lowercase choice `json:"lowercase,omitempty"`
		Uppercase choice `json:"uppercase,omitempty"`
		Digits    choice `json:"digits,omitempty"`
		Symbols   choice `json:"symbols,omitempty"`
	}
	run := func(_ context.Context, _ *Use, given arguments) (Output, error) {
		const (
			shortest = 4
			usual    = 20
			longest  = 1024
		)
		var classes []string
		include := func(wanted choice, class string) {
			if !wanted.refused {
				classes = append(classes, class)
			}
		}
		include(given.Lowercase, "abcdefghijklmnopqrstuvwxyz")
		include(given.Uppercase, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
		include(given.Digits, "0123456789")
		include(given.Symbols, "!#%+-.:=?@^") // those that Markdown leaves alone
		switch length := given.Length; {
		case len(classes) == 0:
			return Output{}, errors.New("at least one class of characters is needed")
		case length.given && (length.value < shortest || length.value > longest):
			return Output{}, fmt.Errorf("the length must be from %d to %d", shortest, longest)
		}
		return concealed(masker, randomPassword(given.Length.Within(usual, longest), classes)), nil
	}
	return Define("password_gen", "Make a random password. The user sees it, and you get a placeholder.", run,
		Parameter{"length", "20 if left out."},
		Parameter{"lowercase", "Each of the four classes is used unless it is false."})
}

// randomPassword draws whole passwords until one has every class, so that all such are equally likely.
func randomPassword(length int, classes []string) string {
	alphabet := strings.Join(classes, "")
	password := make([]byte, length)
	isMissing := func(class string) bool { return !strings.ContainsAny(string(password), class) }
	for slices.ContainsFunc(classes, isMissing) {
		for i := range password {
			at, _ := rand.Int(rand.Reader, big.NewInt(int64(len(alphabet)))) // that reader never fails
			password[i] = alphabet[at.Int64()]
		}
	}
	return string(password)
}
