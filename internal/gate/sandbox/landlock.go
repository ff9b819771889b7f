//go:build linux && !android && (amd64 || arm64)

package sandbox

import "nacre/internal/gate/restrict"

// applyLandlock, where the kernel has it, allows writing only in the layers and /dev, and signals
// only among the command's own processes. It is what stops a write to a FIFO that has no veil.
func applyLandlock(layers []*layer) error {
	version := restrict.LandlockVersion()
	if version == 0 {
		return nil
	}
	rules, err := restrict.NewRuleset(version, restrict.Write)
	if err != nil {
		return err
	}
	devices, err := hold("/dev")
	defer closeAll(rules, devices)
	if err != nil {
		return err
	}
	allowed := []handle{devices}
	for _, l := range layers {
		allowed = append(allowed, l.root)
	}
	for _, folder := range allowed {
		if err := rules.Grant(int(folder), restrict.Write); err != nil {
			return err
		}
	}
	return rules.Apply()
}
