//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/confine/keeper"
)

// caches is the folders that a command has to itself. Its caches last from one confined run in a project to
// the next, and no free run ever reads them. What they lack is copied from the user's own as it is wanted.
type caches struct {
	temp, folder string
	tools        toolchains
}

const (
	privateFolder = 0o700
	// cacheLifetime is how long a project's caches outlast its last confined run.
	cacheLifetime = 14 * 24 * time.Hour
)

func openCaches(rules Rules, tools toolchains) (*caches, error) {
	digest := sha256.Sum256(fmt.Append(nil, os.Geteuid(), rules.Writable[0]))
	name := hex.EncodeToString(digest[:5])
	temp, err := makeTemp(tools.workspace.TempDir(), name)
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder: %w", err)
	}
	c := &caches{temp: temp, folder: filepath.Join(rules.Folder, "caches", name), tools: tools}
	now := time.Now()
	if os.Chtimes(c.folder, now, now) != nil && c.create() != nil {
		c.folder = temp // they are then cold each time
	}
	if c.folder, err = filepath.EvalSymlinks(c.folder); err != nil {
		keeper.RemoveTree(temp)
	}
	return c, err
}

// makeTemp uses the same name for each run in a project if it can, since Go's cached test results depend on it.
func makeTemp(parent, name string) (string, error) {
	parent, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return "", err
	}
	temp := filepath.Join(parent, "nacre-"+name)
	if err := os.Mkdir(temp, privateFolder); !errors.Is(err, fs.ErrExist) {
		return temp, err
	}
	return os.MkdirTemp(parent, "nacre-")
}

// create makes a project's folder of caches, and removes those of projects that have long had no confined run.
func (c *caches) create() error {
	all := filepath.Dir(c.folder)
	others, _ := os.ReadDir(all) // there may be none yet
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > cacheLifetime {
			keeper.RemoveTree(filepath.Join(all, other.Name()))
		}
	}
	if err := os.MkdirAll(c.folder, privateFolder); err != nil {
		return err
	}
	root, err := os.OpenRoot(c.folder) // another run may be using it already
	if err != nil {
		return err
	}
	for name := range strings.FieldsSeq(toolsInCache) {
		installed := filepath.Join(c.tools.cacheHome(), name)
		if unix.Access(installed, unix.F_OK) == nil && root.MkdirAll(filepath.Dir(name), privateFolder) == nil {
			_ = root.Symlink(installed, name) // or the tool says that it is not installed
		}
	}
	return root.Close()
}

// variables returns what sends toolchains to these folders, and keeps them from errands that would be refused.
func (c *caches) variables(hasNetwork bool) []string {
	variables := []string{
		insideVariable + "=1", "TMPDIR=" + c.temp, "TMP=" + c.temp, "TEMP=" + c.temp, "GOTMPDIR=",
		"TMPPREFIX=" + c.temp + "/zsh",
		"XDG_CACHE_HOME=" + c.folder, "GOCACHE=" + c.folder + "/go-build", "CCACHE_DIR=" + c.folder + "/ccache",
		"CCACHE_TEMPDIR=" + c.temp, "PIP_CACHE_DIR=" + c.folder + "/pip", "UV_CACHE_DIR=" + c.folder + "/uv",
		"npm_config_cache=" + c.folder + "/npm", "YARN_CACHE_FOLDER=" + c.folder + "/yarn",
		"npm_config_update_notifier=false", "PIP_DISABLE_PIP_VERSION_CHECK=1",
	}
	if !hasNetwork { // npm would go on trying for two minutes
		variables = append(variables, "npm_config_fetch_retries=0", "PIP_RETRIES=0", "CARGO_NET_RETRY=0")
		// An install from the cache would otherwise be reported as wanting the network, though it does without.
		variables = append(variables, "npm_config_prefer_offline=true", "npm_config_audit=false")
	}
	// Git would otherwise leave a process behind to tidy the repository, or ask one what has changed.
	count, _ := strconv.Atoi(c.tools.workspace.Getenv("GIT_CONFIG_COUNT")) // it is seldom set
	for _, setting := range [][2]string{{"gc.auto", "0"}, {"maintenance.auto", "false"}, {"core.fsmonitor", ""}} {
		variables = append(variables,
			fmt.Sprint("GIT_CONFIG_KEY_", count, "=", setting[0]),
			fmt.Sprint("GIT_CONFIG_VALUE_", count, "=", setting[1]))
		count++
	}
	variables = append(variables, "GIT_CONFIG_COUNT="+strconv.Itoa(count))

	// Moving the downloads makes everything that uses them be built again, so that waits until some may come.
	downloadsTo := func(name string) bool { return hasNetwork || unix.Access(c.folder+name, unix.F_OK) == nil }
	if downloadsTo("/go-modules") {
		const byDefault = "https://proxy.golang.org,direct"
		usual := cmp.Or(c.tools.workspace.Getenv("GOPROXY"), c.tools.goSettings["GOPROXY"], byDefault)
		variables = append(variables, "GOMODCACHE="+c.folder+"/go-modules",
			"GOPROXY=file://"+c.tools.goModules()+"/cache/download,"+usual)
	}
	if downloadsTo("/cargo") {
		variables = append(variables, "CARGO_HOME="+c.folder+"/cargo")
	}
	return variables
}
