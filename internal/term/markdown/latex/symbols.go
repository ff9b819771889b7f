package latex

import (
	"slices"
	"strings"
	"sync"
)

type symbol struct {
	class class
	text  string
}

// symbols holds the commands that take no argument.
var symbols = sync.OnceValue(func() map[string]symbol {
	table := map[string]symbol{
		" ": {space, " "}, "\n": {space, " "}, ",": {space, " "}, ";": {space, " "}, ":": {space, " "},
		"enspace": {space, " "}, "quad": {space, "  "}, "qquad": {space, "    "},
	}
	for kind, list := range map[class]string{
		ordinary: `alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι
			kappa κ lambda λ mu μ nu ν xi ξ omicron ο pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ
			phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ
			Psi Ψ Omega Ω infty ∞ partial ∂ nabla ∇ hbar ℏ ell ℓ Re ℜ Im ℑ aleph ℵ wp ℘ imath ı jmath ȷ emptyset ∅
			varnothing ∅ forall ∀ exists ∃ nexists ∄ neg ¬ lnot ¬ top ⊤ bot ⊥ intercal ⊤ angle ∠ triangle △ square □
			Box □ blacksquare ∎ degree ° prime ′ dagger † ddagger ‡ ldots … dots … dotsc … dotsb ⋯ cdots ⋯ vdots ⋮
			ddots ⋱ checkmark ✓ backslash \ vert | Vert ‖ | ‖ % % $ $ # # & & _ _ euro € pounds £ AA Å S §
			LaTeX LaTeX TeX TeX`,
		function: `sum ∑ prod ∏ coprod ∐ int ∫ iint ∬ iiint ∭ oint ∮ bigcup ⋃ bigcap ⋂ bigvee ⋁ bigwedge ⋀
			bigoplus ⨁ bigotimes ⨂ bigsqcup ⨆`,
		binary: `times × cdot · div ÷ pm ± mp ∓ ast * star ⋆ circ ∘ bullet • oplus ⊕ ominus ⊖ otimes ⊗ odot ⊙
			cup ∪ cap ∩ sqcup ⊔ uplus ⊎ setminus ∖ wedge ∧ land ∧ vee ∨ lor ∨ diamond ⋄ bmod mod mod mod`,
		relation: `le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ lt < gt > ne ≠ neq ≠ ll ≪ gg ≫ approx ≈ sim ∼
			simeq ≃ cong ≅ equiv ≡ propto ∝ asymp ≍ doteq ≐ triangleq ≜ coloneqq ≔ lesssim ≲ gtrsim ≳ prec ≺ succ ≻
			preceq ⪯ succeq ⪰ nleq ≰ ngeq ≱ in ∈ notin ∉ ni ∋ subset ⊂ supset ⊃ subseteq ⊆ supseteq ⊇ subsetneq ⊊
			nsubseteq ⊈ mid | nmid ∤ parallel ∥ perp ⊥ vdash ⊢ dashv ⊣ models ⊨ therefore ∴ because ∵ to →
			rightarrow → gets ← leftarrow ← leftrightarrow ↔ Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ implies ⇒
			impliedby ⇐ iff ⇔ mapsto ↦ longmapsto ↦ longrightarrow ⟶ longleftarrow ⟵ longleftrightarrow ⟷
			Longrightarrow ⟹ Longleftarrow ⟸ Longleftrightarrow ⟺ hookrightarrow ↪ uparrow ↑ downarrow ↓ nearrow ↗
			searrow ↘ rightleftharpoons ⇌`,
		opening:     `{ { lbrace { lbrack [ langle ⟨ lfloor ⌊ lceil ⌈ lvert | lVert ‖`,
		closing:     `} } rbrace } rbrack ] rangle ⟩ rfloor ⌋ rceil ⌉ rvert | rVert ‖`,
		punctuation: `colon :`,
	} {
		for pair := range slices.Chunk(strings.Fields(list), 2) {
			table[pair[0]] = symbol{kind, pair[1]}
		}
	}
	for name := range strings.FieldsSeq(`sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg
		lim limsup liminf max min sup inf arg argmax argmin det dim ker deg gcd hom Pr`) {
		table[name] = symbol{function, name}
	}
	return table
})

// accents holds combining marks.
var accents = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "widetilde": "\u0303", "bar": "\u0304",
		"overline": "\u0305", "breve": "\u0306", "dot": "\u0307", "ddot": "\u0308", "check": "\u030c",
		"acute": "\u0301", "grave": "\u0300", "vec": "\u20d7", "overrightarrow": "\u20d7",
		"underline": "\u0332", "cancel": "\u0336",
	}
})

// alphabet pairs the characters of from and to.
type alphabet struct{ from, to string }

var (
	superscripts = alphabet{
		"0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ⊤∘°′*†",
		"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡᵀ°°′*†",
	}
	subscripts = alphabet{
		"0123456789+-−=()aehijklmnoprstuvxβγρφχ,",
		"₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ,",
	}
	negations    = alphabet{"=∈≡⊂⊆<>≤≥∼≈|", "≠∉≢⊄⊈≮≯≰≱≁≉∤"}
	doubleStruck = alphabet{capitals + "1", "𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ𝟙"}
	calligraphic = alphabet{capitals, "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵"}
	fraktur      = alphabet{capitals + "abcghmp", "𝔄𝔅ℭ𝔇𝔈𝔉𝔊ℌℑ𝔍𝔎𝔏𝔐𝔑𝔒𝔓𝔔ℜ𝔖𝔗𝔘𝔙𝔚𝔛𝔜ℨ𝔞𝔟𝔠𝔤𝔥𝔪𝔭"}
)

const capitals, digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"

// restyle changes the characters that the alphabet has, and leaves the rest.
func (a alphabet) restyle(text string) string {
	from, to := []rune(a.from), []rune(a.to)
	return strings.Map(func(r rune) rune {
		if at := slices.Index(from, r); at >= 0 {
			return to[at]
		}
		return r
	}, text)
}

// spell is restyle, and reports whether the alphabet has every character.
func (a alphabet) spell(text string) (string, bool) {
	return a.restyle(text), strings.Trim(text, a.from) == ""
}
