package programs

import (
	"slices"
	"strconv"
	"strings"

	"nacre/internal/gate/risk/hole"
)

// term is a node of find's expression: an operator with its operands, or a test or an action with its
// arguments.
type term struct {
	name     string
	args     []string
	operands []*term
	// reached holds the paths that an action is applied to.
	reached []string
}

// search is a call of find.
type search struct {
	roots              []string
	expression         *term
	actions            []*term
	minDepth, maxDepth int
	followsLinks       bool
	depthFirst         bool
	// elsewhere is set on another machine, where a sketch is only for the words. Here a root stays in
	// it whatever its name, so that a search of the home folder is weighed as one.
	elsewhere bool

	rest   []string // what the parser has yet to read
	doubts []string
}

const (
	findFlags = " -print -print0 -ls -delete -prune -quit -true -false -empty -depth -d -daystart -follow -mount " +
		"-xdev -noleaf -nouser -nogroup -readable -writable -executable -ignore_readdir_race " +
		"-noignore_readdir_race -warn -nowarn -help --help -version --version "
	findTests = " -name -iname -path -ipath -wholename -iwholename -regex -iregex -lname -ilname -type -xtype " +
		"-size -perm -user -group -uid -gid -links -inum -samefile -fstype -atime -ctime -mtime -Btime -amin -cmin " +
		"-mmin -Bmin -used -newer -anewer -cnewer -context -flags -maxdepth -mindepth -regextype -printf -fprint " +
		"-fprint0 -fls "
)

var (
	execActions = []string{"-exec", "-ok", "-execdir", "-okdir"}
	fileActions = []string{"-fprint", "-fprint0", "-fls", "-fprintf"}
	showActions = []string{"-print", "-print0", "-printf", "-ls", "-delete"}
)

func parseFind(args []string) *search {
	s := &search{rest: args, maxDepth: 1 << 30}
	options := []string{"-H", "-L", "-P", "-E", "-X", "-s", "-x", "-O1", "-O2", "-O3", "--"}
	for len(s.rest) > 0 && slices.Contains(options, s.rest[0]) {
		option := s.next()
		s.followsLinks = s.followsLinks || option == "-L" || option == "-H"
	}
	for len(s.rest) > 0 && !strings.HasPrefix(s.rest[0], "-") && s.rest[0] != "(" && s.rest[0] != "!" {
		s.roots = append(s.roots, s.rest[0])
		if hole.MayBeFlag(s.next()) {
			s.doubts = append(s.doubts, hole.AnyText)
		}
	}
	if s.roots == nil {
		s.roots = []string{"."}
	}
	s.expression = &term{name: "-a"}
	for len(s.rest) > 0 { // more than once only after a stray parenthesis
		s.expression = &term{name: ",", operands: []*term{s.expression, s.alternatives(0)}}
		s.next()
	}
	if len(s.actions) == 0 {
		s.actions = []*term{{name: "-print"}}
		s.expression = &term{name: "-a", operands: []*term{s.expression, s.actions[0]}}
	}
	return s
}

func (s *search) next() (word string) {
	if len(s.rest) > 0 {
		word, s.rest = s.rest[0], s.rest[1:]
	}
	return word
}

// alternatives reads up to a closing parenthesis.
func (s *search) alternatives(depth int) *term {
	all := &term{name: "-a"}
	either := &term{name: "-o", operands: []*term{all}}
	list := &term{name: ",", operands: []*term{either}}
	for len(s.rest) > 0 && s.rest[0] != ")" {
		switch word := s.next(); word {
		case "-a", "-and":
		case ",":
			either = &term{name: "-o"}
			list.operands = append(list.operands, either)
			fallthrough
		case "-o", "-or":
			all = &term{name: "-a"}
			either.operands = append(either.operands, all)
		default:
			all.operands = append(all.operands, s.primary(word, depth))
		}
	}
	return list
}

func (s *search) primary(word string, depth int) *term {
	const mostDepth = 100
	t := &term{name: word}
	switch {
	case depth > mostDepth:
		s.doubts = append(s.doubts, word)
	case word == "(":
		t = s.alternatives(depth + 1)
		s.next()
		return t
	case word == "!" || word == "-not":
		return &term{name: "!", operands: []*term{s.primary(s.next(), depth+1)}}
	case slices.Contains(execActions, word):
		for len(s.rest) > 0 {
			arg := s.next()
			t.args = append(t.args, arg)
			followsBraces := len(t.args) > 1 && t.args[len(t.args)-2] == "{}"
			if arg == ";" || (arg == "+" && followsBraces) {
				break
			}
			if arg == hole.AnyText { // it could end the command, and begin another
				s.doubts = append(s.doubts, arg)
			}
		}
	case word == "-fprintf":
		t.args = []string{s.next(), s.next()}
	case strings.Contains(findTests, " "+word+" "), strings.HasPrefix(word, "-newer") && len(word) == len("-newerXY"):
		t.args = []string{s.next()}
	case !strings.Contains(findFlags, " "+word+" "):
		s.doubts = append(s.doubts, word)
	}
	s.note(t)
	return t
}

func (s *search) note(t *term) {
	switch t.name {
	case "-maxdepth", "-mindepth":
		if depth, err := strconv.Atoi(t.args[0]); err == nil && t.name == "-maxdepth" {
			s.maxDepth = depth
		} else if err == nil {
			s.minDepth = depth
		}
	case "-follow":
		s.followsLinks = true
	case "-depth", "-d", "-delete":
		s.depthFirst = true
	}
	isAction := slices.Contains(execActions, t.name) || slices.Contains(fileActions, t.name) ||
		slices.Contains(showActions, t.name)
	if isAction {
		s.actions = append(s.actions, t)
	}
}
