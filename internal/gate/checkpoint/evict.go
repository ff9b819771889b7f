package checkpoint

import (
	"context"
	"os"
	"slices"
)

// eviction is what has to go from a disk that is short of space before a checkpoint fits. As an error,
// it asks for that to be done.
type eviction struct {
	// keptCache names the one entry of the cache that stays.
	keptCache string
	records   []string
	// room is what the checkpoint will then have.
	room int64
}

func (*eviction) Error() string { return gapNoRoom }

// planEviction frees the cache first. It breaks a promise to keep a record only for files that the
// command is known to change, and only if they then fit.
func (s Store) planEviction(short shortfall, keptCache string) *eviction {
	space := s.disk()
	needed := space.room() + short.named
	past, _ := s.history() // if it cannot be read, no record goes
	kept := s.newTally(past)
	for _, h := range past {
		kept.add(h.allBlobs())
	}
	for _, entry := range s.cacheEntries() {
		if entry.name != keptCache {
			space.free += kept.sizeOf(entry.Blobs)
			kept.add(entry.Blobs)
		}
	}
	plan := &eviction{keptCache: keptCache, room: space.room()}
	if s.Evicting == nil {
		return plan
	}
	var oldest []string
	for _, h := range slices.Backward(past) {
		size := s.newTally(past).sizeOfRecord(h)
		isWorthIt := size >= short.named/100
		if space.room() < needed && isWorthIt && !past.isBusy(h) {
			oldest = append(oldest, h.id)
			space.free += size
		}
	}
	if space.room() >= needed {
		plan.records = oldest
		plan.room = space.room()
	}
	return plan
}

func (s Store) evict(ctx context.Context, plan *eviction) error {
	return s.alone(ctx, func() error {
		past, err := s.history()
		if err != nil {
			return err
		}
		for _, h := range past {
			if slices.Contains(plan.records, h.id) && !past.isBusy(h) {
				s.evictRecord(past, h)
			}
		}
		for _, name := range s.names(cacheFolder) {
			if name != plan.keptCache {
				_ = os.Remove(s.path(cacheFolder, name)) // if it stays, the checkpoint has less room
			}
		}
		return s.collect()
	})
}
