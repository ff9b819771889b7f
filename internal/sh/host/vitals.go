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
	lines := []string{"OS: " + describeSystem(ctx) + " on " + runtime.GOARCH, "CPU: " + describeProcessors(ctx)}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		lines = append(lines, fmt.Sprintf("RAM: %s available of %s", amount.Bytes(int64(memory.Available)), amount.Bytes(int64(memory.Total))))
	}
	if usage, err := disk.UsageWithContext(ctx, "."); err == nil {
		lines = append(lines, fmt.Sprintf("Disk of the working folder: %s free of %s", amount.Bytes(int64(usage.Free)), amount.Bytes(int64(usage.Total))))
	}
	if seconds, err := host.UptimeWithContext(ctx); err == nil {
		up := time.Duration(seconds) * time.Second
		lines = append(lines, fmt.Sprintf("Uptime: %s, %d h %d min", amount.Of(int(up.Hours())/24, "day"), int(up.Hours())%24, int(up.Minutes())%60))
	}
	return strings.Join(lines, "\n")
}
