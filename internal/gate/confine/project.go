package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"nacre/internal/gate/change"
	"nacre/internal/gate/repo"
	"nacre/internal/gate/risk/world"
	"nacre/internal/secret"
)

// gatherings are folders that hold many people's or programs' things, and so are nobody's project.
var (
	gatherings       = []string{"/var/tmp", "/var/log", "/var/cache", "/dev/shm", "/usr/src", "/usr/local/src"}
	gatheringsAtHome = []string{".config", ".cache", ".local", ".local/share", ".local/state", ".local/bin"}
	topLevelFolders  = []string{"home", "media", "mnt", "nix", "opt", "root", "snap", "srv", "tmp", "var"}
)

// Project returns the folders that a command run at places may change unasked: the project's, and that of
// its repository if that is elsewhere. own is nacre's files and folders.
func Project(places change.Places, own []string) ([]string, error) {
	project := repo.Project(places)
	parent, name := filepath.Dir(project), filepath.Base(project)
	inHome, _ := filepath.Rel(places.Home, project) // with no home folder, it is in none
	// A service may have its home among the system's folders.
	isSystems := world.IsSystem(project) && (!change.Within(project, places.Home) || places.Home == "/")
	switch {
	case project == places.Home:
		return nil, errors.New("the home folder is not a project")
	case change.Within(places.Home, project), slices.Contains(gatherings, project),
		slices.Contains(gatheringsAtHome, inHome), parent == "/" && slices.Contains(topLevelFolders, name),
		isSystems:
		return nil, fmt.Errorf("%s is not a project", project)
	case secret.SensitivePath(project + "/-"):
		return nil, fmt.Errorf("%s holds credentials", project)
	}
	if err := CheckWritable(project, own); err != nil {
		return nil, err
	}
	folders := []string{project}
	if found, ok := repo.At(project); ok && !change.Within(found.Common, project) && found.PointsBack() {
		folders = append(folders, found.Common)
	}
	return folders, nil
}

// CheckWritable says why a confined command may never be given a folder to write in, or returns nil.
func CheckWritable(folder string, own []string) error {
	info, err := os.Stat(folder)
	switch {
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", folder)
	case folder == "/" || world.IsKernelFile(folder):
		return fmt.Errorf("nothing that may write in %s is confined", folder)
	case slices.ContainsFunc(own, func(path string) bool { return change.Within(folder, path) && !isLoose(path, own) }):
		return fmt.Errorf("%s is nacre's own", folder)
	}
	return nil
}

// isLoose reports whether one of nacre's folders holds others of them, and so perhaps other things too.
func isLoose(folder string, own []string) bool {
	return slices.ContainsFunc(own, func(other string) bool { return other != folder && change.Within(other, folder) })
}
