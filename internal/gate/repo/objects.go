package repo

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Shallow is the file that lists the commits whose parents a repository does not have.
const Shallow = "shallow"

var program = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

// Installed reports whether there is a git with which to read objects.
func Installed() bool {
	_, err := program()
	return err == nil
}

// Objects reaches the objects of a repository through an empty one that borrows them, so that git
// reads none of its settings, runs none of its hooks and fetches nothing.
type Objects struct {
	common, scratch string
}

// OpenObjects makes the empty repository at scratch, which Close removes.
func OpenObjects(common, scratch string, idSize int) (*Objects, error) {
	o := &Objects{common: common, scratch: scratch}
	config := "[core]\nbare = true\n"
	if idSize == sha256.Size {
		config += "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
	}
	files := map[string]string{
		"HEAD":                    symbolic + "refs/heads/none\n",
		"config":                  config,
		"objects/info/alternates": filepath.Join(common, "objects") + "\n",
	}
	if shallow, err := readFile(filepath.Join(common, Shallow)); err == nil {
		files[Shallow] = string(shallow)
	}
	var err error
	for _, folder := range []string{"objects/info", "refs"} {
		err = cmp.Or(err, os.MkdirAll(filepath.Join(scratch, folder), 0o700))
	}
	for name, content := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(scratch, name), []byte(content), 0o600))
	}
	if err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// Close removes the empty repository.
func (o *Objects) Close() { _ = os.RemoveAll(o.scratch) }

// Extra returns a folder in which the caller can put files that have gone from the objects folder.
func (o *Objects) Extra() string { return filepath.Join(o.scratch, "objects") }

func (o *Objects) command(ctx context.Context, input io.Reader, args ...string) *exec.Cmd {
	path, _ := program() // if there is none, starting it says so
	command := exec.CommandContext(ctx, cmp.Or(path, "git"), args...)
	command.Dir = o.scratch
	command.Stdin = input
	command.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	command.Env = append(command.Env, "GIT_DIR="+o.scratch, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	return command
}

// run returns git's own last words as the error.
func run(command *exec.Cmd, output io.Writer) error {
	var complaints strings.Builder
	command.Stdout = output
	command.Stderr = &complaints
	err := command.Run()
	if err == nil {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(complaints.String()), "\n")
	return fmt.Errorf("git %s: %s", command.Args[1], cmp.Or(lines[len(lines)-1], err.Error()))
}

func oneALine(ids []ID) io.Reader {
	var text bytes.Buffer
	for _, id := range ids {
		text.WriteString(id.String() + "\n")
	}
	return &text
}

// Read calls use with the index and the content of each of ids that is there.
func (o *Objects) Read(ctx context.Context, ids []ID, use func(index int, content io.Reader) error) error {
	// Otherwise git holds each blob in memory, and maps whole packs.
	command := o.command(ctx, oneALine(ids), "-c", "core.bigFileThreshold=8m", "-c", "core.packedGitLimit=64m",
		"-c", "core.packedGitWindowSize=8m", "cat-file", "--batch", "--buffer")
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		_ = pipe.Close()
		_ = command.Wait() // whatever it failed to give has been noticed
	}()
	output := bufio.NewReaderSize(pipe, 64<<10)
	for index := range ids {
		header, err := output.ReadString('\n')
		if err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("git cat-file: %w", err))
		}
		fields := strings.Fields(header) // "ID TYPE SIZE", or "ID missing"
		if len(fields) != 3 {
			continue
		}
		size, _ := strconv.ParseInt(fields[2], 10, 64)
		content := &io.LimitedReader{R: output, N: size}
		if err := use(index, content); err != nil {
			return err
		}
		if _, err := output.Discard(int(content.N) + len("\n")); err != nil {
			return fmt.Errorf("git cat-file: %w", err)
		}
	}
	return nil
}

// Need is the objects that some state refers to.
type Need struct {
	Tips []ID
	// Held are the tips of the refs as they are. Git keeps what those lead to, so it needs no care.
	Held []ID
	// Head is the commit that is checked out, in hexadecimal. Its files are held too.
	Head string
}

// list writes the objects that need reaches, other than those that are held, and returns the tips that
// are not there at all.
func (o *Objects) list(ctx context.Context, need Need, output io.Writer) (missing []ID, err error) {
	names := []io.Reader{oneALine(need.Tips), oneALine(need.Held)}
	if need.Head != "" {
		names = append(names, strings.NewReader(need.Head+"^{tree}\n"))
	}
	var found, revisions strings.Builder
	lookUp := o.command(ctx, io.MultiReader(names...), "cat-file", "--batch-check=%(objectname)", "--buffer")
	if err := run(lookUp, &found); err != nil {
		return nil, err
	}
	for i, line := range slices.Collect(strings.Lines(found.String())) {
		isTip := i < len(need.Tips)
		isThere := !strings.Contains(line, " ")
		switch {
		case isThere && isTip:
			revisions.WriteString(line)
		case isThere:
			revisions.WriteString("^" + line)
		case isTip:
			missing = append(missing, need.Tips[i])
		}
	}
	args := []string{"rev-list", "--objects", "--stdin"}
	if o.isPartialClone() {
		args = append(args, "--missing=allow-any")
	}
	return missing, run(o.command(ctx, strings.NewReader(revisions.String()), args...), output)
}

func (o *Objects) isPartialClone() bool {
	entries, _ := os.ReadDir(filepath.Join(o.common, "objects", "pack"))
	isPromise := func(entry os.DirEntry) bool { return strings.HasSuffix(entry.Name(), ".promisor") }
	return slices.ContainsFunc(entries, isPromise)
}

// Check returns an error unless every object that need reaches is there.
func (o *Objects) Check(ctx context.Context, need Need) error {
	missing, err := o.list(ctx, need, io.Discard)
	if len(missing) > 0 {
		return fmt.Errorf("git no longer has the object %.7s", missing[0].String())
	}
	return err
}

// CheckHistory returns an error unless commits would have all their ancestors if the Shallow file held shallow.
func (o *Objects) CheckHistory(ctx context.Context, commits []ID, shallow []byte) error {
	if err := os.WriteFile(filepath.Join(o.scratch, Shallow), shallow, 0o600); err != nil {
		return err
	}
	return run(o.command(ctx, oneALine(commits), "rev-list", "--quiet", "--stdin"), io.Discard)
}

// Pack writes a pack of the objects that need reaches, or nothing if all of them are held. It leaves
// out a tip that is not there.
func (o *Objects) Pack(ctx context.Context, need Need, pack io.Writer) error {
	var objects bytes.Buffer
	if _, err := o.list(ctx, need, &objects); err != nil || objects.Len() == 0 {
		return err
	}
	// Deltas that exist are reused, but it is not worth searching for more.
	return run(o.command(ctx, &objects, "pack-objects", "--stdout", "--quiet", "--window=0", "--compression=1"), pack)
}

// Add puts the objects of a pack into the real repository.
func (o *Objects) Add(ctx context.Context, pack io.Reader) error {
	command := o.command(ctx, pack, "index-pack", "--stdin")
	command.Env = append(command.Env, "GIT_OBJECT_DIRECTORY="+filepath.Join(o.common, "objects"))
	return run(command, io.Discard)
}

// FilesBetween counts the files that differ between two commits, or returns 0 if it cannot.
func (o *Objects) FilesBetween(ctx context.Context, from, to string) int {
	var names bytes.Buffer
	_ = run(o.command(ctx, nil, "diff-tree", "-r", "--name-only", "-z", "--end-of-options", from, to), &names)
	return bytes.Count(names.Bytes(), []byte{0})
}
