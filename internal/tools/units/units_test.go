package units

import (
	"strings"
	"testing"

	"nacre/internal/testkit/want"
)

// each calls visit with the result of each row: "value | from | to | expected".
func each(t *testing.T, rows string, visit func(t *testing.T, got string, err error, expected string)) {
	for row := range strings.SplitSeq(strings.TrimSpace(rows), "\n") {
		cells := strings.Split(strings.TrimSpace(row), " | ")
		t.Run(strings.Join(cells[:3], " "), func(t *testing.T) {
			got, err := Convert(cells[0], cells[1], cells[2])
			visit(t, got, err, cells[3])
		})
	}
}

func TestConversions(t *testing.T) {
	each(t, `
		5 | miles | Kilometres | 5 mi = 8.04672 km
		6 | ' | " | 6 ft = 72 in
		1,000.5 | FEET | Inches | 1,000.5 ft = 12006 in
		3/4 | in. | MM | 3/4 in = 19.05 mm
		1 | Mm | mm | 1 Mm = 1000000000 mm (Mm is the megametre)
		1 | NM | kms | 1 nmi = 1.852 km
		1 | μm | m | 1 µm = 0.000001 m
		1 | light-years | au | 1 ly = 63241.0770843 au
		1 | kg | lbs. | 1 kg = 2.20462262185 lb
		11 | stones | kilos | 11 st = 69.85322498 kg
		1 | ton | tonnes | 1 US short ton = 0.90718474 t
		1 | tons (long) | pounds | 1 imp long ton = 2240 lb
		1 | troy ounces | grammes | 1 troy oz = 31.1034768 g
		16 | ounces | lb | 16 oz = 1 lb
		98.6 | degrees Fahrenheit | °C | 98.6 °F = 37 °C
		−40 | c | degF | −40 °C = -40 °F
		-273.15 | Celsius | kelvins | -273.15 °C = 0 K
		0 | ℃ | ° R | 0 °C = 491.67 °R
		1 | TiB | bytes | 1 TiB = 1099511627776 B
		1 | GB | MiB | 1 GB = 953.674316406 MiB
		1 | B | gibibytes | 1 B = 9.31322574615e-10 GiB
		8 | Mb | MB | 8 Mbit = 1 MB
		8 | Kb | KB | 8 kbit = 1 kB
		1 | B | b | 1 B = 8 bit
		2 | gigs | megabits | 2 GB = 16000 Mbit
		1 | gb | mb | 1 GB = 1000 MB (`+lowerCaseBytes+`)
		1 | kb | b | 1 kB = 1000 B (`+lowerCaseBytes+`)
		100 | mbps | MB/s | 100 Mbit/s = 12.5 MB/s
		1 | MBps | kilobits per second | 1 MB/s = 8000 kbit/s
		1 | gallon | litres | 1 US gal = 3.785411784 L
		1 | gallons (UK) | l | 1 imp gal = 4.54609 L
		1 | imperial gallon | pints | 1 imp gal = 8 imp pt
		1 | imperial gallon | gallons | 1 imp gal = 1.2009499255 US gal
		1 | UK pint | U.S. fluid ounces | 1 imp pt = 19.2151988081 US fl oz
		1 | British pint | oz | 1 imp pt = 20 imp fl oz
		8 | oz | cups | 8 US fl oz = 1 US cup
		1 | fl. oz. | cc | 1 US fl oz = 29.5735295625 cm³
		1 | Tbsps | tsps | 1 US tbsp = 3 US tsp
		1 | m^3 | cubic feet | 1 m³ = 35.3146667215 ft³
		1 | cu in | ml | 1 in³ = 16.387064 mL
		1 | acre | sq. ft. | 1 acre = 43560 ft²
		1 | km² | hectares | 1 km² = 100 ha
		1 | sqm | centimeters squared | 1 m² = 10000 cm²
		60 | miles per hour | kph | 60 mi/h = 96.56064 km/h
		10 | kts | km/hr | 10 kn = 18.52 km/h
		1 | metres/second | MPH | 1 m/s = 2.23693629205 mph
		1.5 | hrs | mins | 1.5 h = 90 min
		1e3 | us | ms | 1e3 µs = 1 ms
		1 | year | days | 1 year = 365 day (a year is 365 days)`,
		func(t *testing.T, got string, err error, expected string) {
			want.NoError(t, err)
			want.Equal(t, got, expected)
		})
}

func TestRefusals(t *testing.T) {
	each(t, `
		-1 | K | C | below absolute zero
		-460 | F | C | below absolute zero
		1 | kg | m | kg (weight) to m (length)
		1 | fl oz | g | (volume) to g (weight)
		1 | kilomter | m | did you mean kilometer
		1 | C | farenheit | did you mean fahrenheit
		1 | celcius | F | did you mean celsius
		1 | degrees | F | unknown unit
		1 | square kg | m2 | unknown unit
		1 |  | m | not the name of a unit
		1,5 | m | ft | not a number
		1/0 | m | ft | not a number
		NaN | m | ft | not a number
		. | m | ft | not a number
		1e999999999 | m | ft | out of range`,
		func(t *testing.T, _ string, err error, expected string) { want.Error(t, err, expected) })
}

func TestNoTwoUnitsShareAName(t *testing.T) {
	for _, rows := range want.Cases(t, definitions()) {
		for row := range strings.SplitSeq(strings.TrimSpace(rows), "\n") {
			cells := strings.Split(strings.ReplaceAll(row, "=", "")+"|", "|")
			for _, name := range want.Each(t, append(strings.Split(cells[2], ","), cells[0])) {
				if u, _ := resolve(name); strings.TrimSpace(name) != "" {
					want.Equal(t, u.symbol, strings.TrimSpace(cells[0]))
				}
			}
		}
	}
}
