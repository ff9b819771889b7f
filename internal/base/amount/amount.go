// Package amount puts quantities into words.
package amount

import (
	"fmt"
	"strconv"
	"strings"
)

// Of returns count with noun, as in "1 secret" and "20,000 files".
func Of(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return Number(count) + " " + noun + "s"
}

// Number returns count with its thousands set apart, as in "20,000".
func Number(count int) string {
	digits := strconv.Itoa(count)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Bytes returns a size such as "512 bytes", "1.2 GB" or "500 MB". A kilobyte is 1,024 bytes, as it is
// in the limits and for du and ls.
func Bytes(size int64) string {
	if size < 1024 {
		return Of(int(size), "byte")
	}
	scaled := float64(size) / 1024
	units := "KMGTPE"
	for scaled >= 1023.5 {
		scaled /= 1024
		units = units[1:]
	}
	number := fmt.Sprintf("%.0f", scaled)
	if scaled < 10 {
		number = strings.TrimSuffix(fmt.Sprintf("%.1f", scaled), ".0")
	}
	return number + " " + units[:1] + "B"
}

// Dollars returns a sum such as "$20.00" or "$0.0042": with two significant digits at least, so that
// a small one does not read as nothing.
func Dollars(sum float64) string {
	decimals := 2
	for least := 0.1; sum > 0 && sum < least; least /= 10 {
		decimals++
	}
	return fmt.Sprintf("$%.*f", decimals, sum)
}

// Files returns a number of files with their size, as in "214 files, 1.2 GB".
func Files(count int, size int64) string {
	if size == 0 {
		return Of(count, "file")
	}
	return Of(count, "file") + ", " + Bytes(size)
}

// List joins names as in "a, b and c". Past most of them, it counts the rest.
func List(names []string, most int) string {
	if len(names) > most {
		names = append(names[:most-1:most-1], strconv.Itoa(len(names)-most+1)+" more")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
