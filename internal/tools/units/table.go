package units

import (
	"math/big"
	"strings"
	"sync"
)

// definitions has a row for each unit: "symbol | size | other names | remark". A size is a product
// in the base unit of the kind, then perhaps "+offset". Names match in any case and in the plural,
// unless they start with "=". Squares, cubes and rates need no row: resolve puts them together.
func definitions() map[kind]string {
	return map[kind]string{
		length: `
			m   | 1 | meter, mtr
			km  | 1e3 | kilometer
			=Mm | 1e6 | megameter | Mm is the megametre
			dm  | 0.1 | decimeter
			cm  | 0.01 | centimeter
			mm  | 1e-3 | millimeter
			µm  | 1e-6 | micrometer, micron
			nm  | 1e-9 | nanometer | nm is the nanometre, and nmi the nautical mile
			pm  | 1e-12 | picometer
			Å   | 1e-10 | angstrom, ångström
			thou | 0.0000254
			in  | 0.0254 | inch, ", ''
			ft  | 0.3048 | foot, '
			yd  | 0.9144 | yard
			mi  | 1609.344 | mile, statute mile
			nmi | 1852 | nautical mile, =NM
			fathom  | 1.8288
			furlong | 201.168
			au  | 149597870700 | astronomical unit
			ly  | 9460730472580800 | light year`,
		area: `
			ha   | 1e4 | hectare
			acre | 4046.8564224 | ac`,
		volume: `
			L  | 1e-3 | liter, ltr, lt
			kL | 1 | kiloliter
			hL | 0.1 | hectoliter
			dL | 1e-4 | deciliter
			cL | 1e-5 | centiliter
			mL | 1e-6 | milliliter
			µL | 1e-9 | microliter
			megalitre | 1e3
			cm³ | 1e-6 | cc, ccm
			m³  | 1 | cbm
			US gal   | 0.003785411784 | gal, gallon, US gallon
			US qt    | 0.003785411784 1/4 | qt, quart, US quart
			US pt    | 0.003785411784 1/8 | pt, pint, US pint
			US cup   | 0.003785411784 1/16 | cup
			US fl oz | 0.003785411784 1/128 | fl oz, US oz
			US tbsp  | 0.003785411784 1/256 | tbsp, =tbs, =Tbs, tablespoon, US tablespoon
			US tsp   | 0.003785411784 1/768 | tsp, teaspoon, US teaspoon
			oil bbl  | 0.003785411784 42 | bbl, barrel, oil barrel
			imp gal   | 0.00454609 | imp gallon
			imp qt    | 0.00454609 1/4 | imp quart
			imp pt    | 0.00454609 1/8 | imp pint
			imp cup   | 0.00454609 1/16
			imp fl oz | 0.00454609 1/160 | imp oz
			metric cup  | 250e-6
			metric tbsp | 15e-6 | metric tablespoon
			metric tsp  | 5e-6 | metric teaspoon`,
		weight: `
			kg  | 1 | kilogram, kilo
			g   | 1e-3 | gram, gm
			mg  | 1e-6 | milligram
			µg  | 1e-9 | microgram, mcg
			ng  | 1e-12 | nanogram
			=Mg | 1e3 | megagram | Mg is the megagram
			t   | 1e3 | tonne, metric ton, metric tonne
			ct  | 2e-4 | carat
			lb  | 0.45359237 | pound
			oz  | 0.45359237 1/16
			st  | 0.45359237 14 | stone
			grain   | 0.45359237 1/7000
			troy oz | 0.0311034768 | ozt
			US short ton | 0.45359237 2000 | ton, short ton, US ton
			imp long ton | 0.45359237 2240 | long ton, imp ton`,
		temperature: `
			K  | 1 | kelvin
			°C | 1 +273.15 | celsius, centigrade, ℃
			°F | 5/9 +459.67 | fahrenheit, ℉
			°R | 5/9 | rankine`,
		duration: `
			s   | 1 | sec, second
			ms  | 1e-3 | msec, millisecond
			µs  | 1e-6 | usec, microsecond
			ns  | 1e-9 | nsec, nanosecond
			min | 60 | minute
			h   | 3600 | hr, hour
			day | 86400 | d
			week | 86400 7 | wk
			fortnight | 86400 14
			month   | 86400 365/12 | mo | a month is a twelfth of 365 days
			year    | 86400 365 | yr, y | a year is 365 days
			decade  | 86400 3650 | | a year is 365 days
			century | 86400 36500 | centuries | a year is 365 days`,
		speed: `
			m/s  | 1 | mps
			km/h | 5/18 | kph, kmh, kmph
			mph  | 0.44704 | mi/h
			ft/s | 0.3048 | fps
			kn   | 1852/3600 | knot, kt`,
	}
}

// index finds units by name.
type index struct {
	exact, folded map[string]unit // by tidy name, and by key
	names         []string        // for suggestions
}

var table = sync.OnceValue(func() *index {
	all := &index{exact: map[string]unit{}, folded: map[string]unit{}}
	for kind, rows := range definitions() {
		for row := range strings.SplitSeq(strings.TrimSpace(rows), "\n") {
			all.add(kind, strings.Split(row+"||", "|"))
		}
	}
	all.addData()
	return all
})

func (x *index) add(kind kind, cells []string) {
	symbol := strings.TrimSpace(cells[0])
	u := unit{kind, strings.TrimPrefix(symbol, "="), big.NewRat(1, 1), new(big.Rat), strings.TrimSpace(cells[3])}
	for text := range strings.FieldsSeq(cells[1]) {
		number, _ := new(big.Rat).SetString(text)
		if text[0] == '+' {
			u.offset = number
		} else {
			u.size.Mul(u.size, number)
		}
	}
	x.name(u, append(strings.Split(cells[2], ","), symbol)...)
}

func (x *index) name(u unit, names ...string) {
	for _, name := range names {
		name, exact := strings.CutPrefix(strings.TrimSpace(name), "=")
		if exact {
			x.exact[name] = u
		} else if name != "" {
			x.folded[key(tidy(name))] = u
			x.names = append(x.names, name)
		}
	}
}
