package lookup

import (
	"context"
	"fmt"
	"sync"
	"time"

	"nacre/internal/base/network"
	"nacre/internal/tools/web/service"
)

// Waits remembers until when each host has asked to be left alone.
type Waits struct{ until sync.Map }

func (w *Waits) note(host string, wait time.Duration) { w.until.Store(host, time.Now().Add(wait)) }

// keep returns once host may be asked, or fails if that is too far off for a tool's call.
func (w *Waits) keep(ctx context.Context, host string) error {
	const longest = 30 * time.Second
	until, found := w.until.Load(host)
	if !found {
		return nil
	}
	wait := time.Until(until.(time.Time))
	if wait > longest {
		return fmt.Errorf("%w, and the service asks for a wait of %v", service.ErrRateLimit, wait.Round(time.Second))
	}
	return network.Pause(ctx, wait)
}
