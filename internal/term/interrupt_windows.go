package term

// PassOnInterrupt does nothing, since every process on a console gets Ctrl-C.
func PassOnInterrupt() {}
