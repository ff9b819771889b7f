package host

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"

	"nacre/internal/base/store"
	"nacre/internal/base/worker"
)

// Profile is what a model needs to know about the machine. It names neither the user nor the host.
type Profile struct {
	System          string   `json:"system"`
	Architecture    string   `json:"architecture"`
	Hardware        string   `json:"hardware"`
	Shell           string   `json:"shell"`
	Tools           string   `json:"tools"` // GNU, BSD or BusyBox
	PackageManagers []string `json:"package_managers"`
	Programs        []string `json:"programs"`
}

const (
	packageManagers = "apt dnf yum pacman zypper apk emerge xbps-install nix pkg " +
		"brew port snap flatpak winget scoop choco"
	notablePrograms = "sudo doas git gh curl wget ssh rsync tar zip unzip 7z xz zstd jq yq rg fd fdfind fzf tree " +
		"gawk gsed perl python3 python pip uv node npm go cargo java ruby php make gcc clang docker " +
		"podman kubectl helm terraform aws gcloud az systemctl launchctl ip ifconfig ss netstat lsof dig nc nmap " +
		"openssl gpg ffmpeg magick convert pandoc pdftotext sqlite3 psql mysql redis-cli " +
		"tmux vim nvim nano xclip wl-copy pbcopy nvidia-smi"
)

type cachedProfile struct {
	Fingerprint string  `json:"fingerprint"`
	Profile     Profile `json:"profile"`
}

// Profiles is the file that caches the profile.
type Profiles struct {
	Path     string
	ReadOnly bool
}

// Load returns the profile as seen from a workspace. It surveys the machine again each day, and
// whenever the shell is another or a program has been installed or removed.
func (p Profiles) Load(ctx context.Context, workspace Workspace) Profile {
	cache := store.Memo[cachedProfile]{Path: p.Path, Version: 1, ReadOnly: p.ReadOnly}
	fingerprint := fingerprint(workspace)
	if cached, found := cache.Load(); found && cached.Fingerprint == fingerprint {
		return cached.Profile
	}
	profile := survey(ctx, workspace)
	if ctx.Err() == nil {
		cache.Keep(cachedProfile{fingerprint, profile})
	}
	return profile
}

func fingerprint(workspace Workspace) string {
	hostname, _ := os.Hostname() // a home folder may be shared between machines
	facts := []string{time.Now().Format(time.DateOnly), hostname, workspace.Shell.Path}
	for _, folder := range filepath.SplitList(workspace.Getenv("PATH")) {
		if info, err := os.Stat(folder); err == nil && filepath.IsAbs(folder) {
			facts = append(facts, folder, info.ModTime().String())
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(facts, "\n"))))
}

// survey leaves out whatever it cannot learn.
func survey(ctx context.Context, workspace Workspace) Profile {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	profile := Profile{Architecture: runtime.GOARCH}
	var probes worker.Group
	probes.Go(func() { profile.System = describeSystem(ctx) })
	probes.Go(func() { profile.Hardware = describeHardware(ctx) })
	probes.Go(func() { profile.Shell = describeShell(ctx, workspace) })
	probes.Go(func() { profile.Tools = describeTools(ctx, workspace) })
	profile.PackageManagers = installed(workspace, packageManagers)
	profile.Programs = installed(workspace, notablePrograms)
	if machine, err := host.KernelArch(); err == nil {
		profile.Architecture = machine
	}
	probes.Wait()
	return profile
}

func describeSystem(ctx context.Context) string {
	platform, _, version, _ := host.PlatformInformationWithContext(ctx)
	kernel, _ := host.KernelVersionWithContext(ctx)
	if runtime.GOOS == "darwin" {
		platform = "macOS"
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s (%s %s)", platform, version, runtime.GOOS, kernel))
}

func describeProcessors(ctx context.Context) string {
	description := fmt.Sprintf("%d CPUs", runtime.NumCPU())
	if processors, _ := cpu.InfoWithContext(ctx); len(processors) > 0 && processors[0].ModelName != "" {
		description += " (" + processors[0].ModelName + ")"
	}
	return description
}

func describeHardware(ctx context.Context) string {
	description := describeProcessors(ctx)
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		description += fmt.Sprintf(", %.1f GiB of memory", float64(memory.Total)/(1<<30))
	}
	return description
}

func describeShell(ctx context.Context, workspace Workspace) string {
	shell := workspace.Shell
	if shell.Name == "powershell" {
		return "Windows PowerShell 5.1" // its last version; it has no --version
	}
	for word := range strings.FieldsSeq(versionOf(ctx, workspace, shell.Path)) {
		version, _, _ := strings.Cut(word, "(")
		if strings.Contains(version, ".") && version[0] >= '0' && version[0] <= '9' {
			return shell.Name + " " + version
		}
	}
	return shell.Name
}

func describeTools(ctx context.Context, workspace Workspace) string {
	if runtime.GOOS == "windows" {
		return "PowerShell cmdlets"
	}
	flavours := make([]string, 2)
	for i, program := range []string{"ls", "sed"} {
		switch version := strings.ToLower(versionOf(ctx, workspace, program)); {
		case strings.Contains(version, "busybox"), strings.Contains(version, "not gnu"):
			flavours[i] = "BusyBox"
		case strings.Contains(version, "toybox"):
			flavours[i] = "Toybox"
		case strings.Contains(version, "gnu"), strings.Contains(version, "uutils"):
			flavours[i] = "GNU"
		default:
			flavours[i] = "BSD"
		}
	}
	if flavours[0] != flavours[1] {
		return flavours[0] + " coreutils with " + flavours[1] + " sed"
	}
	return flavours[0]
}

// versionOf returns what program says to --version. A complaint about the flag is telling too.
func versionOf(ctx context.Context, workspace Workspace, program string) string {
	said, _ := workspace.TrustedCommand(ctx, program, "--version").CombinedOutput()
	return string(said)
}

func installed(workspace Workspace, programs string) []string {
	return slices.DeleteFunc(strings.Fields(programs), func(name string) bool {
		_, err := workspace.LookPath(name)
		return err != nil
	})
}

// String lists the profile, one fact a line.
func (p Profile) String() string {
	list := func(names []string) string {
		if len(names) == 0 {
			return "none found"
		}
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("OS: %s\nArchitecture: %s\nHardware: %s\nShell: %s\n"+
		"Core utilities: %s\nPackage managers: %s\nNotable programs: %s",
		p.System, p.Architecture, p.Hardware, p.Shell, p.Tools, list(p.PackageManagers), list(p.Programs))
}
