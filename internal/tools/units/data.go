package units

import (
	"math/big"
	"strings"
)

const lowerCaseBytes = "lower case is read as bytes; for bits, write Mb or Mbit"

// addData adds bits and bytes under every prefix. MB is bytes and Mb is bits, but those who write
// mb nearly always mean bytes, and those who write mbps mean bits.
func (x *index) addData() {
	x.addPrefix("", "", big.NewInt(1))
	for i, word := range []string{"kilo", "mega", "giga", "tera", "peta", "exa", "zetta", "yotta"} {
		letter, power := strings.ToUpper(word[:1]), big.NewInt(int64(i+1))
		x.addPrefix(strings.Replace(letter, "K", "k", 1), word, new(big.Int).Exp(big.NewInt(1000), power, nil))
		x.addPrefix(letter+"i", word[:2]+"bi", new(big.Int).Exp(big.NewInt(1024), power, nil))
	}
}

func (x *index) addPrefix(prefix, word string, factor *big.Int) {
	bits := unit{kind: data, symbol: prefix + "bit", size: new(big.Rat).SetInt(factor), offset: new(big.Rat)}
	bytes := bits
	bytes.symbol, bytes.size = prefix+"B", new(big.Rat).Mul(bits.size, big.NewRat(8, 1))
	x.name(bytes, bytes.symbol, prefix+"byte", word+"byte", word+"octet")
	x.name(bits, bits.symbol, word+"bit", "="+strings.Replace(prefix, "k", "K", 1)+"b")

	second := unit{symbol: "s", size: big.NewRat(1, 1)}
	x.name(per(dataRate, bits, second), prefix+"bps")
	x.name(per(dataRate, bytes, second), "="+prefix+"Bps", "="+strings.ToUpper(prefix)+"Bps")

	if word == "mega" || word == "giga" {
		x.name(bytes, word[:3])
	}
	if prefix != "" {
		bytes.remark = lowerCaseBytes
		x.name(bytes, "="+strings.ToLower(bytes.symbol))
	}
}
