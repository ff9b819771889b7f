//go:build linux && !android && (amd64 || arm64)

package sandbox

import (
	"cmp"
	"os"
	"strings"
	"testing"
	"time"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestAFailedTrialIsInconclusiveAndStillListsChanges(t *testing.T) {
	for _, c := range []struct {
		name           string
		limits         Limits
		source, reason string
	}{
		{"status", Limits{}, "exit 3", "failed with status 3"},
		{"signal", Limits{}, "kill -9 $$", "status 137"},
		{"time", Limits{Time: time.Second}, "sleep 60", "time limit of 1s"},
		{"disk", Limits{Disk: 1 << 20}, "head -c 4M /dev/zero >big 2>/dev/null; true", "disk limit of 1 MB"},
		{"copying", Limits{Disk: 1 << 20}, "chmod 600 large | cat", "disk limit"},
		{"reading what is renamed", Limits{Disk: 1 << 20}, "mv d e; cksum e/large; true", "disk limit|could not copy"},
		{"memory", Limits{Memory: 48 << 20}, `"$SELF" probe allocate -`, "memory limit of 48 MB"},
		{"processes", Limits{Processes: 50}, "for i in $(seq 200); do sleep 60 & done; wait", "limit of 50 processes"},
		{"background", Limits{}, "sleep 60 &", "running in the background"},
		{"hidden by a pipe", Limits{}, "touch ../out/x 2>&1 | cat", "read-only"},
		{"across layers", Limits{}, "ln seen /dev/shm/ | cat", "separate in the preview"},
		{"terminal", Limits{}, "cat /dev/tty; true", "needs a terminal"},
		{"own folder renamed", Limits{}, "cd small; mv ../small ../moved", "working in"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene(t, "mkdir d small; head -c 2M /dev/zero >large; cp large d")
			s.Limits = Limits{cmp.Or(c.limits.Time, roomy.Time), cmp.Or(c.limits.Disk, roomy.Disk), cmp.Or(c.limits.Memory, roomy.Memory),
				cmp.Or(c.limits.Processes, roomy.Processes)}
			want.Contains(t, s.summary(s.doubts("touch seen; "+c.source, c.reason)), "created seen")
		})
	}
}

func TestARefusedChangeIsNoticedHoweverItIsHidden(t *testing.T) {
	const setUp = "mkdir ../out/d; echo 1 > ../out/f; ln -s ../out/f link"
	for source, path := range map[string]string{
		"echo 2 > ../out/new": "new", "echo 2 >> $OUT/f": "f", "echo 2 > link": "f", "mkdir ../out/d/e": "d/e",
		"rm -f ../out/f": "f", "rmdir ../out/d": "d", "ln -s f ../out/l": "l", "chmod 600 ../out/f": "f",
		"mv ../out/f ../out/g": "f", "cd ../out/d && mkfifo p": "d/p",
	} {
		t.Run(source, func(t *testing.T) {
			newScene(t, setUp).doubts("{ "+source+"; } 2> /dev/null; true", "changes .*/out/"+path+", which is read-only")
		})
	}
	for _, source := range []string{
		"mkdir -p ../out/d", "rm -f ../out/absent", "cat ../out/f > /dev/null", "echo 1 > /dev/stdout", "rm link",
		"echo 1 > ../out/absent/f", "echo 1 > ../out/d",
	} {
		t.Run(source, func(t *testing.T) {
			want.Equal(t, newScene(t, setUp).try("{ "+source+"; } 2> /dev/null; true").Reason, "")
		})
	}
}

func TestTheKernelBacksUpTheLimitOnProcesses(t *testing.T) {
	s := newScene(t, "")
	s.Limits.Processes = 10
	output := s.try("tr -s ' ' </proc/self/limits; cat /proc/sys/kernel/pid_max").Output
	want.Contains(t, output, "Max processes 360 360")
	if os.Geteuid() == 0 && kernelAtLeast(6, 14) {
		want.Contains(t, output, "\n660\n")
	}
}

func TestAProgramThatIsMissingIsAnError(t *testing.T) {
	s := newScene(t, "")
	_, err := s.Run(t.Context())
	want.Error(t, err, "no command")
	s.Argv = []string{"no-such-program"}
	_, err = s.Run(t.Context())
	want.Error(t, err, "no-such-program")
}

func TestOutputKeepsItsEndsAndAllOfItIsSearched(t *testing.T) {
	var output transcript
	filler := strings.Repeat("x", keptOutput)
	for _, part := range []string{"start\xff", filler, "Value too lar", "ge for defined data type", filler, "end"} {
		_, _ = output.Write([]byte(part))
	}
	want.Equal(t, output.String(), "start\xff"+filler[6:]+"\n[46 bytes left out]\n"+filler[3:]+"end")
	want.Contains(t, output.doubt, "another user or group")
}

func TestLookingUpNamesIsNoReasonForDoubt(t *testing.T) {
	_, doubt := refuseConnection([]byte("\x01\x00/var/run/nscd/socket\x00"))
	want.Equal(t, doubt, "")
}

func TestAskingWhetherThereIsIPv6IsNoReasonForDoubt(t *testing.T) {
	need.Program(t, "perl")
	s := newScene(t, "")
	want.Equal(t, s.try(`perl -MSocket -e 'socket(S, AF_INET6, SOCK_DGRAM, 0)'`).Reason, "")
	s.doubts(`perl -MSocket -e 'socket(S, AF_INET, SOCK_DGRAM, 0)'`, "uses the network")
}

func TestTheFlagAloneStartsNothing(t *testing.T) {
	_, isChild := Child([]string{childFlag})
	want.Equal(t, isChild, false)
}
