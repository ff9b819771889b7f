package worker

import (
	"fmt"
	"testing"

	"nacre/internal/testkit/want"
)

func TestAPanicReachesTheWaiterOnceAllHaveEnded(t *testing.T) {
	var outer Group
	finished, failing := false, make(chan struct{})
	outer.Go(func() {
		var inner Group
		inner.Go(func() {
			defer close(failing)
			stumble()
		})
		inner.Wait()
	})
	outer.Go(func() {
		<-failing
		finished = true
	})
	defer func() {
		caught := recover()
		want.Equal(t, finished, true)
		want.Equal(t, fmt.Sprint(caught), "stumbled")
		want.Contains(t, caught.(error).Error(), "worker.stumble")
	}()
	outer.Wait()
}

func stumble() { panic("stumbled") }
