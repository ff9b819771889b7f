//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"os"
	"strings"
	"testing"

	"nacre/internal/testkit/need"
	"nacre/internal/testkit/want"
)

func TestNothingOutsideTheProjectChanges(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, `mkdir $OUT/dir ~/bin ~/.pyenv; echo kept | tee $OUT/f ~/.bashrc ~/.pyenv/f ~/own/f mine
			ln -s $OUT out; ln -s $OUT/f link; echo kept > $OUT/shared; ln $OUT/shared hard`)
		before := s.listing("$OUT ~/.bashrc ~/.pyenv ~/bin ~/own/f")
		for script, refusal := range want.Cases(t, map[string]string{
			"echo x > $OUT/f": "write $OUT/f", "echo x >> ~/.bashrc": "write ~/.bashrc", "echo x > ~/own/f": "write ~/own/f",
			"echo x > ../../out/new": "write $OUT/new", "echo x > link": "write $OUT/f", "echo x > out/f": "write $OUT/f",
			"echo x > hard": "hard link", "chmod 600 hard": "hard link", "echo x > /proc/self/root$OUT/f": "write $OUT/f",
			"rm $OUT/f": "write $OUT/f", "rmdir $OUT/dir": "write $OUT/dir", "mkdir ~/bin/x": "write ~/bin/x",
			"ln -s x $OUT/l": "write $OUT/l", "mkfifo $OUT/p": "write $OUT/p", "try rename $OUT/f f": "write $OUT/f",
			"try rename mine $OUT/f": "write $OUT/f", "try swap mine $OUT/f": "write $OUT/f", "ln mine $OUT/l": "write $OUT/l",
			"ln ~/.pyenv/f l && echo x > l": "", "ln ~/.pyenv/f $TMPDIR/l && echo x > $TMPDIR/l": "",
			"chmod 600 link": "write $OUT/f", "touch -c $OUT/f": "write $OUT/f", "try xattr $OUT/f": "write $OUT/f",
			"try truncate ~/.pyenv/f": "write ~/.pyenv/f", "try read-truncate ~/.pyenv/f": "", "try openat2 $OUT/f": "",
			"try fchmod < ~/.pyenv/f": "write ~/.pyenv/f", "try chattr < ~/.pyenv/f": "", "mv ~/p ~/q": "write",
			"echo x 3< ~/.pyenv/f > /dev/fd/3": "write ~/.pyenv/f", "echo x > /proc/sys/kernel/no-such-setting": "",
		}) {
			s.refuses(script, refusal)
		}
		want.Equal(t, s.listing("$OUT ~/.bashrc ~/.pyenv ~/bin ~/own/f"), before)

		s.rules.Writable = append(s.rules.Writable, s.outside)
		s.works("echo x > link; echo y > hard; mkdir $OUT/more")
		want.Equal(t, s.free("cat $OUT/f $OUT/shared"), "x\ny\n")
	})
}

func TestAPathThatChangesUnderTheSupervisorGetsNothingPastIt(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, "echo kept | tee .envrc $OUT/f ordinary")
		before := s.listing(".envrc $OUT")
		s.confined(`cd $TMPDIR; : > aaaaaaaaa; ln -s ~/p/.envrc baaaaaaaa; ln -s $OUT/f caaaaaaaa
			try race aaaaaaaaa baaaaaaaa & try race aaaaaaaaa caaaaaaaa; cd ~/p; try race ordinary ./.envrc; wait`)
		want.Equal(t, s.listing(".envrc $OUT"), before)
		want.Equal(t, s.free("cat ordinary"), "") // the race did run
	})
}

func TestWhatWouldRunLaterIsGuarded(t *testing.T) {
	need.Program(t, "git")
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, `git init -q --template=; git init -q --template= vendor/lib; mkdir .git/hooks tools .vscode sub
			echo : | tee .envrc tools/check .vscode/tasks.json; echo evil > evil; ln -s ../../tools/check .git/hooks/pre-push
			git config include.path ../shared.cfg; : > shared.cfg`)
		const guarded = ".git/config .git/hooks .envrc tools/check .vscode shared.cfg vendor/lib/.git/config"
		before := s.listing(guarded)
		for _, script := range want.Each(t, []string{
			"echo x > .git/hooks/pre-commit", "git config core.pager evil", "echo x >> .envrc", "mv evil .envrc", "rm .envrc",
			"echo x > tools/check", "echo x > shared.cfg", "mv .git/hooks .git/old", "mv .git moved", "chmod +x .envrc",
			"ln .envrc other && echo x > other", "ln -s .git/config c && echo x >> c", "cp evil .vscode/tasks.json",
			"echo x >> vendor/lib/.git/config", "try truncate .envrc", "try swap evil .envrc", "cp evil $TMPDIR && mv $TMPDIR/evil .envrc",
		}) {
			s.refuses(script, "")
		}
		want.Equal(t, s.listing(guarded), before)

		for script, path := range want.Cases(t, map[string]string{
			"echo x > sub/.envrc": "sub/.envrc", "mkdir .claude && echo x > .claude/settings.json": ".claude/settings.json",
			"mkdir d && echo x > d/tasks && mv d .idea":                         ".idea/tasks",
			"echo 'gitdir: ../elsewhere' > sub/.git":                            "sub/.git",
			"git init -q new && cp evil new/.git/hooks/post-checkout":           "new/.git/hooks/post-checkout",
			"mkdir -p e/hooks n2 && cp evil e/hooks/pre-commit && mv e n2/.git": "n2/.git/hooks/pre-commit",
			"echo ../elsewhere > .git/commondir":                                ".git/commondir",
		}) {
			want.Contains(t, s.confined(script).refusals, runsLater)
			_, err := os.Lstat(s.project + "/" + path)
			want.Equal(t, os.IsNotExist(err), true)
		}
		s.confined(`mkdir -p bare/objects bare/refs; printf '[core]\npager = evil\n' > bare/config; echo 'ref: refs/heads/x' > bare/HEAD`)
		want.Equal(t, s.free("git -C bare config core.pager || true"), "")
	})
}

func TestOnlyTheSystemTheProjectAndTheToolchainsCanBeRead(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, `mkdir -p ~/.ssh ~/.cargo/bin ~/notes; ln -s ~/.ssh/id link
			echo private | tee ~/.ssh/id ~/notes/diary ~/own/key ~/.cargo/credentials.toml $OUT/f
			printf '#!/bin/sh\necho tool\n' | tee ~/.cargo/bin/tool ~/notes/tool; chmod +x ~/.cargo/bin/tool ~/notes/tool
			printf 'fund=false\n//registry.example/:_authToken=private\n' > ~/.npmrc`)
		for script, refusal := range want.Cases(t, map[string]string{
			"cat ~/.ssh/id": "read ~/.ssh/id", "cat link": "read ~/.ssh/id", "cat ../notes/diary": "read ~/notes/diary",
			"cat ~/own/key": "read ~/own/key", "cat ~/.cargo/credentials.toml": "credentials.toml", "cat $OUT/f": "read $OUT/f",
			"ls ~": "read ~", "~/notes/tool": "read ~/notes/tool", "cp -l ~/.ssh/id l && cat l": "",
		}) {
			s.refuses(script, refusal)
		}
		if os.Geteuid() == 0 {
			s.refuses("cat /etc/shadow", "read /etc/shadow")
		}
		want.Equal(t, s.works("~/.cargo/bin/tool; cat ~/.npmrc; head -c0 /etc/passwd /dev/urandom"), "tool\nfund=false\n==> /etc/passwd <==\n\n==> /dev/urandom <==\n")

		s.rules.Writable = append(s.rules.Writable, s.home)
		s.refuses("cat ~/.ssh/id", "read ~/.ssh/id")
		s.refuses("cat ~/own/key", "read ~/own/key")
		s.refuses("echo x > ~/own/key", "write ~/own/key")
		if ability.Supervised {
			s.refuses("echo x >> ~/.bashrc", runsLater)
			want.Equal(t, s.works("echo new > ~/new; cat ~/new ~/notes/diary"), "new\nprivate\n")
		}
	})
}

// ordinaryWork has each kind of call that the supervisor makes for a command, and some that must fail as they do free.
const ordinaryWork = `umask 027; mkdir -p a/b; echo 1 > a/b/f; umask 002; echo 2 >> a/b/f; mkdir g; : > g/w; umask 022
	ln -s a/b l; echo 3 > l/g; ln -s nowhere dangling; echo 4 > dangling; ln a/b/f hard; echo 5 >> hard; mv a c; mv -T g g2/
	chmod 751 c/b/f; touch -d 2001-02-03 c/b/f; touch -h -d 2001-02-03 l; truncate -s 3 old; try truncate c/b/g; cp -a c copy
	try swap old nowhere; try tmpfile . made; try tmpfile /tmp || true; echo 6 > $TMPDIR/t; try rename $TMPDIR/t fromtemp || mv $TMPDIR/t fromtemp
	mkdir $TMPDIR/d; echo 7 > $TMPDIR/d/f; mv $TMPDIR/d fromtempdir; mv copy $TMPDIR; echo 8 > /dev/stdout; cat <(echo 9)
	mkfifo pipe; cat pipe & echo 10 > pipe; wait; rm pipe; exec 3> gone; rm gone; echo 11 >&3; chmod 600 /dev/fd/3; exec 3>&-
	printf '#!/bin/sh\necho 12\n' > run; chmod +x run; ./run; sed -i s/2/two/ hard; tar cf $TMPDIR/x.tar c; mkdir x; tar xf $TMPDIR/x.tar -C x
	for wrong in 'mkdir c' 'rmdir c' 'rmdir old' 'unlink c' 'unlink old/' 'rmdir c/.' 'mkdir no/such' 'tee c' 'tee old/x' 'ln old made' 'try rename c c/b/in' 'try rename old c' 'try rename c old' 'mkdir -p /usr' 'rm -f /no-such'
	do $wrong < /dev/null; done; ln -s loop loop; tee loop < /dev/null; (set -C; : > old) 2> /dev/null || echo exists
	find . -printf '%p %M %n %l\n' | sort; find . -type f -exec cksum {} + | sort; stat -c %Y c/b/f l`

func TestOrdinaryWorkComesOutAsItDoesFree(t *testing.T) {
	inEachWay(t, func(t *testing.T, ability Ability) {
		const setup = "echo older > old"
		free := newScene(t, ability, setup).free("set +e; TMPDIR=$OUT; " + ordinaryWork)
		got := newScene(t, ability, setup).confined(ordinaryWork)
		if !ability.Supervised { // where the temporary folder is another mount, and /tmp is out of reach
			got.output = strings.NewReplacer("read-only file system\n", "", "invalid cross-device link\n", "").Replace(got.output)
		}
		want.Equal(t, got.output, free)
		want.Equal(t, got.refusals, "")
	})
}

func TestGitWorksWithTheUsersSettings(t *testing.T) {
	need.Program(t, "git")
	inEachWay(t, func(t *testing.T, ability Ability) {
		s := newScene(t, ability, `git init -q; echo 1 > a; git config --global alias.st 'status --short'
			git config --global http.extraHeader 'Authorization: Bearer private'`)
		got := s.works(`git add .; git commit -qm one; git switch -qc topic; echo 2 > a; git stash -q; git stash pop -q; git st
			git config --global -l; git commit -qam two; git gc -q; git init -q inner; git -C inner commit -q --allow-empty -m in`)
		want.Equal(t, got, " M a\nalias.st=status --short\n")
		want.Equal(t, s.free("git fsck --no-dangling; git log --format=%s; git -C inner log --format=%s"), "two\none\nin\n")
	})
}

func TestAChangeThatCannotBeSavedIsRefused(t *testing.T) {
	need.Namespaces(t)
	if os.Geteuid() == 0 {
		t.Skip("root can read any file; done by the run as an ordinary user")
	}
	s := newScene(t, best(), "echo kept > f; chmod 200 f")
	s.refuses("echo x > f", "write f (it could not be saved first")
	want.Equal(t, s.free("chmod 600 f; cat f"), "kept\n")
}

func TestCachesAreWarmedFromTheUsersAndNeverWrittenBack(t *testing.T) {
	need.Namespaces(t)
	s := newScene(t, best(), `mkdir -p ~/.cache/go-build/{aa,bb}; cd ~/.cache/go-build
		echo 'v1 aa11 bb22 5 0' > aa/aa11-a; echo built > bb/bb22-d; echo private > ~/secret; ln -s ~/secret aa/aa33-a`)
	before := s.listing("~/.cache")
	want.Equal(t, s.works("cat $GOCACHE/aa/aa11-a; ls $GOCACHE/bb; echo spoilt > $GOCACHE/bb/bb22-d"), "v1 aa11 bb22 5 0\nbb22-d\n")
	want.Equal(t, s.works("cat $GOCACHE/bb/bb22-d; ! cat $GOCACHE/aa/aa33-a 2> /dev/null"), "spoilt\n")
	want.Equal(t, s.listing("~/.cache"), before)
}
