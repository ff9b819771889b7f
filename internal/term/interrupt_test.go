//go:build unix

package term

import (
	"os"
	"sync/atomic"
	"syscall"
	"testing"

	"nacre/internal/testkit/want"
)

func TestAnInterruptReachesOuterListenersBeforeInnerWorkCanEnd(t *testing.T) {
	var heard atomic.Int64
	defer OnInterrupt(func() { heard.Add(1) })()
	interrupt := func() { want.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGINT)) }
	for round := range int64(500) {
		ctx, stop := UntilInterrupted(t.Context())
		interrupt()
		<-ctx.Done()
		afterContext := heard.Load()
		stop()

		heardByThen := make(chan int64, 1)
		stop = OnInterrupt(func() { heardByThen <- heard.Load() })
		interrupt()
		afterListener := <-heardByThen
		stop()

		if afterContext != 2*round+1 || afterListener != 2*round+2 {
			t.Fatalf("in round %d the outer listener had heard %d and then %d", round, afterContext, afterListener)
		}
	}
}
