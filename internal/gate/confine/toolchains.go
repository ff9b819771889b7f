//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
	"nacre/internal/sh/host"
)

// toolchains finds where a user's compilers, interpreters and their packages are.
type toolchains struct {
	workspace host.Workspace
	home      string
	// goSettings is what `go env -w` has written.
	goSettings map[string]string
}

func findToolchains(rules Rules) toolchains {
	t := toolchains{workspace: host.Workspace{Environ: rules.Environ}, home: rules.Places.Home}
	t.goSettings = map[string]string{}
	written, _ := os.ReadFile(t.goSettingsFile()) // most people have none
	for line := range strings.Lines(string(written)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		t.goSettings[name] = value
	}
	return t
}

// at returns the folder that a variable names, or else the usual one.
func (t toolchains) at(variable string, usual ...string) string {
	if named := cmp.Or(t.workspace.Getenv(variable), t.goSettings[variable]); filepath.IsAbs(named) {
		return filepath.Clean(filepath.SplitList(named)[0])
	}
	return filepath.Join(usual...)
}

func (t toolchains) configHome() string     { return t.at("XDG_CONFIG_HOME", t.home, ".config") }
func (t toolchains) cacheHome() string      { return t.at("XDG_CACHE_HOME", t.home, ".cache") }
func (t toolchains) dataHome() string       { return t.at("XDG_DATA_HOME", t.home, ".local/share") }
func (t toolchains) cargoHome() string      { return t.at("CARGO_HOME", t.home, ".cargo") }
func (t toolchains) goSettingsFile() string { return t.at("GOENV", t.configHome(), "go/env") }
func (t toolchains) goModules() string {
	return t.at("GOMODCACHE", t.at("GOPATH", t.home, "go"), "pkg/mod")
}

// The folders that hold programs and packages, and none of the user's data.
const (
	toolsInHome = `.pyenv .rustup .nvm .volta .asdf .rbenv .nodenv .goenv .rvm .sdkman .ghcup .opam .bun/install/global
		.virtualenvs .conda/envs .local/lib .local/include .m2/repository .gradle/wrapper .gradle/jdks .nuget/packages
		.gem/ruby .terminfo .vim/autoload .vim/colors .vim/pack .vim/plugged .vim/plugin .vim/after .vim/ftplugin`
	toolsInData = "pipx uv/python uv/tools mise fnm pnpm virtualenvs gem"
	// toolsInCache are installed there, and cannot be made again without the network.
	toolsInCache   = "ms-playwright puppeteer Cypress node pypoetry/virtualenvs pre-commit"
	toolsByName    = "GOROOT JAVA_HOME VIRTUAL_ENV CONDA_PREFIX RUSTUP_HOME PYENV_ROOT NVM_DIR DOTNET_ROOT ANDROID_HOME"
	certificateSet = "SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE"
)

// folders returns what a command may read. Not all of them exist.
func (t toolchains) folders() []string {
	folders := slices.Concat(
		beneath(t.home, toolsInHome), beneath(t.dataHome(), toolsInData), beneath(t.cacheHome(), toolsInCache),
		beneath(t.cargoHome(), "bin registry git"), t.cargoSources(), []string{t.goModules()})
	for variable := range strings.FieldsSeq(toolsByName + " " + certificateSet) {
		folders = append(folders, t.at(variable))
	}
	for _, folder := range filepath.SplitList(t.workspace.Getenv("PATH")) {
		folders = append(folders, t.installationOf(filepath.Clean(folder)))
	}
	return slices.DeleteFunc(folders, func(path string) bool {
		return !filepath.IsAbs(path) || change.Within(t.home, path) || path == t.workspace.TempDir()
	})
}

// cargoSources returns the folders that the user's settings put in the place of a registry.
func (t toolchains) cargoSources() (folders []string) {
	var settings struct {
		Source map[string]struct {
			Directory string `toml:"directory"`
			Registry  string `toml:"local-registry"`
		} `toml:"source"`
	}
	_, _ = toml.DecodeFile(filepath.Join(t.cargoHome(), "config.toml"), &settings) // most people have none
	for _, source := range settings.Source {
		folder := cmp.Or(source.Directory, source.Registry)
		if folder != "" && !filepath.IsAbs(folder) {
			folder = filepath.Join(filepath.Dir(t.cargoHome()), folder)
		}
		folders = append(folders, folder)
	}
	return folders
}

// installationOf returns the folder above one on the PATH, if that holds the programs' libraries too.
func (t toolchains) installationOf(programs string) string {
	above := filepath.Dir(programs)
	isShared := change.Within(t.home, above) || above == filepath.Join(t.home, ".local")
	switch name := filepath.Base(programs); {
	case name == "shims" && !isShared: // a version manager's
		return above
	case name != "bin" || isShared:
		return programs
	}
	if _, err := os.Stat(filepath.Join(above, "lib")); err != nil {
		return programs
	}
	return above
}

func beneath(folder, names string) (paths []string) {
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

// settingsFiles returns those that builds need, and that may also have a key or a password in them.
func (t toolchains) settingsFiles() []string {
	const inHome = `.npmrc .yarnrc .yarnrc.yml .pip/pip.conf .pydistutils.cfg .condarc .gemrc .bazelrc .editorconfig
		.tool-versions .python-version .nvmrc .asdfrc .vimrc .vim/vimrc .nanorc .inputrc .lesskey
		package.json .prettierrc .prettierrc.json .eslintrc .eslintrc.json .browserslistrc setup.cfg .flake8 .pylintrc
		.golangci.yml .golangci.yaml .rustfmt.toml .clang-format .shellcheckrc .rspec .rubocop.yml`
	const inConfig = "git/ignore git/attributes pip/pip.conf uv/uv.toml mise/config.toml pnpm/rc"
	files := slices.Concat(beneath(t.home, inHome), beneath(t.configHome(), inConfig),
		beneath(t.cargoHome(), "config config.toml"),
		[]string{t.goSettingsFile(), t.at("NPM_CONFIG_USERCONFIG"), t.at("PIP_CONFIG_FILE")})
	settings, configs := t.gitSettings()
	for _, setting := range settings {
		if slices.Contains([]string{"core.excludesfile", "core.attributesfile", "commit.template"}, setting.Name) {
			files = append(files, setting.Path(t.home, t.home))
		}
	}
	return append(files, configs...)
}

// gitSettings returns the user's own, and the files that they are in.
func (t toolchains) gitSettings() (settings []repo.Variable, files []string) {
	for _, file := range []string{t.configHome() + "/git/config", t.at("GIT_CONFIG_GLOBAL", t.home, ".gitconfig")} {
		found, read := repo.ReadConfig(file, t.home)
		settings = append(settings, found...)
		files = append(files, read...)
	}
	return settings, files
}

// isHousekeeping reports whether a toolchain wants path only for its own records, and does as well without.
func (t toolchains) isHousekeeping(path string) bool {
	isCargos := filepath.Dir(path) == t.cargoHome() && strings.Contains(filepath.Base(path), "-cache")
	return isCargos || strings.Contains(path, "/__pycache__") || strings.HasPrefix(path, "/tmp/hsperfdata_") ||
		change.Within(path, t.configHome()+"/go/telemetry", "/var/cache/fontconfig", "/var/cache/man") ||
		t.isHistory(path) ||
		slices.Contains([]string{t.configHome(), t.configHome() + "/go", t.cargoHome()}, path)
}

// isDownloads reports whether path is among a toolchain's downloads, where it also keeps notes that it can
// do without.
func (t toolchains) isDownloads(path string) bool {
	return change.Within(path, t.goModules(), t.cargoHome()+"/registry", t.cargoHome()+"/git") ||
		change.Within(t.goModules(), path)
}
