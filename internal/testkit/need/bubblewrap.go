package need

import "testing"

// Bubblewrap returns the command line that has it run `bash -c true` as a preview would: with no
// network, in dir, and with that and the other folders overlaid.
func Bubblewrap(t testing.TB, dir string, others ...string) []string {
	argv := []string{
		Program(t, "bwrap"), "--unshare-all", "--die-with-parent", "--new-session",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--chdir", dir,
	}
	for _, folder := range append([]string{dir}, others...) {
		argv = append(argv, "--overlay-src", folder, "--tmp-overlay", folder)
	}
	return append(argv, Program(t, "bash"), "-c", "true")
}
