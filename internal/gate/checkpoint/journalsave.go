package checkpoint

import (
	"context"
	"errors"
	"io/fs"
)

// save keeps the content that left has had since before the command. isDoomed says that the file is only
// losing its name, so that a link will do.
func (j *Journal) save(left *trace, isDoomed bool) error {
	file := left.node
	isCheap := j.copiedFiles < cheapFiles && j.copiedBytes+file.size <= cheapBytes && file.size < linkFrom
	// A copy is private, and cannot be written to. But what a program has open should itself come back.
	prefersLink := isDoomed && file.names == 1 && (!isCheap || !readable(&file) || mayBeOpenForWriting(file.path))
	if prefersLink && j.packer.link(&file) {
		left.linkedAs = left.origin
	} else if gap := j.copy(&file); gap != "" {
		return &UnsavedError{file.path, gap}
	}
	was := left.origin
	was.content = file.content
	was.size = file.size // which another program may have changed
	j.log.add(was)
	left.origin = nil
	return nil
}

// copy returns why file could not be copied, or "".
func (j *Journal) copy(file *node) (gap string) {
	if file.size >= packBelow {
		if j.slow != nil {
			j.slow()
		}
		if file.footprint() > j.Checkpoint.store.disk().room() {
			return gapNoRoom
		}
	}
	j.copiedFiles++
	j.copiedBytes += file.size
	p := &j.packer
	p.copy(context.Background(), file) // the command waits for it, and is itself what a Ctrl-C ends
	p.writePack()
	if err := p.err; err != nil {
		p.err = nil // room may be made
		p.dropPack()
		return whyUnsaved(err)
	}
	if file.storage == unsaved && file.gap == "" {
		return gapChanging
	}
	return file.gap
}

func whyUnsaved(err error) string {
	if isDiskFull(err) {
		return gapNoRoom
	}
	if failure, isOfPath := errors.AsType[*fs.PathError](err); isOfPath {
		err = failure.Err
	}
	return err.Error()
}
