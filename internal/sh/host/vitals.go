package host

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"nacre/internal/base/amount"
)

// Vitals describes the machine as it is now. What the system will not tell is left out.
func Vitals(ctx context.Context) string {
	size := func(bytes uint64) string { return amount.Bytes(int64(bytes)) }
	lines := []string{"OS: " + describeSystem(ctx) + " on " + runtime.GOARCH, "CPU: " + describeProcessors(ctx)}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		lines = append(lines, "RAM: "+size(memory.Available)+" available of "+size(memory.Total))
	}
	if usage, err := disk.UsageWithContext(ctx, "."); err == nil {
		lines = append(lines, "Disk of the working folder: "+size(usage.Free)+" free of "+size(usage.Total))
	}
	if seconds, err := host.UptimeWithContext(ctx); err == nil {
		up := time.Duration(seconds) * time.Second
		days := amount.Of(int(up.Hours())/24, "day")
		lines = append(lines, fmt.Sprintf("Uptime: %s, %d h %d min", days, int(up.Hours())%24, int(up.Minutes())%60))
	}
	return strings.Join(lines, "\n")
}
