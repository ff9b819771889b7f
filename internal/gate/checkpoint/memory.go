package checkpoint

import "runtime/debug"

// About how many bytes of memory each file takes at the peak of a piece of work.
const (
	memoryPerNode       = 500
	memoryPerDifference = 1100
)

// limitMemory has garbage collected sooner until restore is called, if that is needed to stay near the
// memory that the work must have. By default Go would let the heap grow to twice that.
func limitMemory(needed int) (restore func()) {
	const least = 230 << 20
	usual := debug.SetMemoryLimit(max(least, int64(needed)))
	return func() { debug.SetMemoryLimit(usual) }
}
