package checkpoint

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
)

// disk is the space on a file system, in bytes.
type disk struct {
	free, size int64
	// lacksInodes says that it can hold hardly any more files, however small.
	lacksInodes bool
}

const fewInodes = 32

// disk returns the space where the store is, or will be.
func (s Store) disk() disk {
	found, err := diskAt(nearestExisting(resolve(s.Folder)))
	if err != nil || found.size == 0 { // it does not say, so only a write can tell
		return disk{free: math.MaxInt64 / 4, size: math.MaxInt64 / 4}
	}
	return found
}

// room returns how much may be copied, which leaves the command and other programs some space too.
func (d disk) room() int64 {
	const plenty = 1 << 30
	return max(d.free/2, d.free-plenty)
}

// isNearlyFull reports whether little would be left after that much more is written.
func (d disk) isNearlyFull(after int64) bool {
	const enough = 512 << 20
	return d.free-after < min(d.size/10, enough)
}

// IsNearlyFull reports whether little is left of the store's disk.
func (s Store) IsNearlyFull() bool { return s.disk().isNearlyFull(0) }

func nearestExisting(path string) string {
	for {
		parent := filepath.Dir(path)
		if _, err := lstat(path); err == nil || parent == path {
			return path
		}
		path = parent
	}
}

// volume is a mounted file system. Neither a link nor a rename can leave one.
type volume struct{ device, mount uint64 }

// volumes finds the volumes of many paths, and compares them with the store's.
type volumes struct {
	store    volume
	ofFolder map[string]volume
}

func (s Store) volumes() volumes {
	v := volumes{ofFolder: map[string]volume{}}
	v.store = v.holding(join(resolve(s.Folder), blobsFolder))
	return v
}

// holding returns the volume of the folder that path is in, or would be in.
func (v volumes) holding(path string) volume {
	parent := parentOf(path)
	found, known := v.ofFolder[parent]
	if !known {
		existing := nearestExisting(parent)
		n, _ := lstat(existing)
		found = volume{n.device, mountOf(existing)}
		v.ofFolder[parent] = found
	}
	return found
}

func (v volumes) canLink(path string) bool { return v.holding(path) == v.store }

// spareFolder holds some space and a few inodes while a command runs, so that what it changed can be
// recorded even if it fills the disk.
const spareFolder = "spare"

func (s Store) holdSpareRoom(id string) {
	const mostBytes, inodes = 4 << 20, 4
	folder := s.path(recordsFolder, id, spareFolder)
	_ = os.Mkdir(folder, privateFolder) // if there is no room to spare, there is none to hold
	for i := range inodes {
		file, err := create(join(folder, strconv.Itoa(i)))
		if err != nil {
			return
		}
		if i == 0 {
			allocate(file, min(s.disk().free/32, mostBytes))
		}
		_ = file.Close()
	}
}

func (s Store) releaseSpareRoom(id string) { _ = os.RemoveAll(s.path(recordsFolder, id, spareFolder)) }
