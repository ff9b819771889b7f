package picture

import "image"

// tiles divides an image that would be illegible if it were shrunk whole. They run along its longer side,
// and overlap so that a line of text which one of them cuts is whole in the next.
func tiles(width, height int) []image.Rectangle {
	const (
		overlap = 80
		// A phone's screen is just under this.
		mostElongated = 2.25
	)
	long, short := max(width, height), min(width, height)
	legible := long <= shrunkSide || float64(long) <= mostElongated*float64(short)
	if legible || long > longestSide {
		return []image.Rectangle{image.Rect(0, 0, width, height)}
	}
	count := divideUp(long-overlap, max(shrunkSide, short)-overlap)
	step := divideUp(long-overlap, count)
	parts := make([]image.Rectangle, count)
	for i := range parts {
		from := i * step
		to := min(from+step+overlap, long)
		parts[i] = image.Rect(0, from, width, to)
		if width > height {
			parts[i] = image.Rect(from, 0, to, height)
		}
	}
	return parts
}

func divideUp(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }
