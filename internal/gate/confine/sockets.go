//go:build linux && !android && (amd64 || arm64)

package confine

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"nacre/internal/gate/confine/keeper"
	"nacre/internal/gate/procfs"
	"nacre/internal/gate/restrict"
)

// mayUseInternet reports whether the command may use its internet sockets freely, because they reach either
// nothing or what it was allowed.
func (r *request) mayUseInternet() bool { return r.rules.Network || r.plan.Has(keeper.OwnNetwork) }

// makeSocket lets the command have only sockets that reach nothing until the supervisor has connected them.
// For others that programs make in passing it gives a stand-in, so that only their use is a refusal.
func (r *request) makeSocket(family, kind, protocol int) error {
	isInternet := family == unix.AF_INET || family == unix.AF_INET6
	isStream := kind&keeper.SocketType == unix.SOCK_STREAM
	isConnected := isStream || kind&keeper.SocketType == unix.SOCK_SEQPACKET
	switch {
	case family == unix.AF_NETLINK && protocol == unix.NETLINK_ROUTE: // the list of interfaces
		return errProceed
	case family == unix.AF_NETLINK && protocol == unix.NETLINK_SOCK_DIAG && r.plan.Has(keeper.OwnNetwork):
		// It would otherwise seem that nothing on the machine is listening.
		return r.refuse(unix.EAFNOSUPPORT, Refusal{Want: Network, Detail: "to list its connections"})
	case family == unix.AF_NETLINK, family == unix.AF_ALG:
		return unix.EAFNOSUPPORT
	case family == unix.AF_UNIX && r.ability.LendsSockets && isConnected:
		return errProceed
	case isInternet && (r.mayUseInternet() || (isStream && (protocol == 0 || protocol == unix.IPPROTO_TCP))):
		return errProceed
	case isInternet && isStream:
		return unix.EPROTONOSUPPORT
	case !isInternet && family != unix.AF_UNIX:
		return r.refuse(unix.EACCES, Refusal{Want: Network})
	}
	// A socket that has been connected once cannot be connected again.
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|kind&unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return err
	}
	closeFD(ends[1])
	return r.give(ends[0], kind&unix.SOCK_CLOEXEC != 0)
}

// makeSocketPair is for datagram sockets. It gives the kind that keeps messages apart too, but takes no address.
func (r *request) makeSocketPair(kind int, result uint64) error {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|kind&unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return err
	}
	r.held = append(r.held, ends[:]...)
	var numbers []byte
	for _, end := range ends {
		number, err := r.lend(end, kind&unix.SOCK_CLOEXEC != 0, false)
		if err != nil {
			return err
		}
		numbers = binary.NativeEndian.AppendUint32(numbers, uint32(number))
	}
	if !r.Write(result, numbers) {
		return unix.EFAULT
	}
	return nil
}

// address is the supervisor's own copy of a struct sockaddr.
type address []byte

func (r *request) socketAddress(at uint64, length int) address {
	return r.Read(at, uint64(min(max(length, 0), unix.SizeofSockaddrAny)))
}

func (a address) family() uint16 {
	if len(a) < 2 {
		return unix.AF_UNSPEC
	}
	return binary.NativeEndian.Uint16(a)
}

func (a address) internet() (_ netip.AddrPort, ok bool) {
	var host netip.Addr
	switch {
	case a.family() == unix.AF_INET && len(a) >= 8:
		host = netip.AddrFrom4([4]byte(a[4:]))
	case a.family() == unix.AF_INET6 && len(a) >= 24:
		host = netip.AddrFrom16([16]byte(a[8:])).Unmap()
	default:
		return netip.AddrPort{}, false
	}
	return netip.AddrPortFrom(host, binary.BigEndian.Uint16(a[2:])), true
}

// path returns that of a Unix socket. It starts with "@" if it is abstract, and isAbstract says that it is.
func (a address) path() (path string, isAbstract bool) {
	if len(a) > 2 && a[2] != 0 {
		return unix.ByteSliceToString(a[2:]), false
	}
	return "@" + strings.Trim(string(a[2:]), "\x00"), true
}

// borrow returns nacre's own descriptor for one of the caller's sockets.
func (r *request) borrow(socket int) (int, error) {
	process, err := r.hold(r.openProcess())
	if err != nil {
		return 0, err
	}
	return r.hold(unix.PidfdGetfd(process, socket, 0))
}

// connect is left to the kernel only where the command has no Unix socket that could be connected.
func (r *request) connect(socket int, to address) error {
	if to.family() == unix.AF_UNIX {
		return r.connectLocally(socket, to)
	}
	if err := r.vetDestination(to); err != nil {
		return err
	}
	if !r.ability.LendsSockets {
		if r.mayUseInternet() {
			return errProceed
		}
		return unix.ENETUNREACH
	}
	return r.connectAs(socket, to)
}

func (r *request) connectAs(socket int, to address) error {
	fd, err := r.borrow(socket)
	if err != nil {
		return err
	}
	if len(to) == 0 {
		return unix.EINVAL
	}
	if flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0); flags&unix.O_NONBLOCK == 0 {
		r.slow()
	}
	_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(fd), uintptr(unsafe.Pointer(&to[0])), uintptr(len(to)))
	if errno != 0 {
		return errno
	}
	return nil
}

// vetDestination returns an error for an internet address that is out of the command's reach.
func (r *request) vetDestination(to address) error {
	const nameService = 53
	place, isInternet := to.internet()
	if !isInternet || r.rules.Network {
		return nil
	}
	refusal := Refusal{Want: Network, Detail: place.String()}
	isLoopback := place.Addr().IsLoopback() || place.Addr().IsUnspecified()
	isOwn := isLoopback && r.plan.Has(keeper.OwnNetwork)
	switch port := place.Port(); {
	case port == nameService:
		refusal.Detail = "to look up a name"
	case port == 0 && !isOwn: // the C library is sorting addresses
		return unix.ENETUNREACH
	case isOwn:
		// Unless it means a server of the machine's, the command gets what it would have got anyway.
		if r.hostPorts()[port] && !listeningPorts(r.ProcPath("net/"))[port] {
			return r.refuse(unix.ECONNREFUSED, refusal)
		}
		return nil
	}
	return r.refuse(unix.ENETUNREACH, refusal)
}

// listeningPorts reads the tables in a process's folder net.
func listeningPorts(folder string) map[uint16]bool {
	const listening, unconnected = "0A", "07"
	ports := map[uint16]bool{}
	for table, state := range map[string]string{
		"tcp": listening, "tcp6": listening, "udp": unconnected, "udp6": unconnected,
	} {
		for row := range strings.Lines(procfs.Text(folder + table)) {
			if fields := strings.Fields(row); len(fields) > 3 && fields[3] == state {
				_, digits, _ := strings.Cut(fields[1], ":")
				port, _ := strconv.ParseUint(digits, 16, 16)
				ports[uint16(port)] = true
			}
		}
	}
	return ports
}

func (r *request) connectLocally(socket int, to address) error {
	path, isAbstract := to.path()
	switch {
	case restrict.IsNameService(path):
		return unix.ENOENT
	case isAbstract && r.plan.Has(keeper.OwnNetwork) && r.ability.LendsSockets:
		err := r.connectAs(socket, to)
		if errors.Is(err, unix.ECONNREFUSED) {
			r.refusals.Add(Refusal{Want: Socket, Path: path})
		}
		return err
	case isAbstract:
		return r.refuse(unix.EACCES, Refusal{Want: Socket, Path: path})
	}
	path, err := r.startingAt(unix.AT_FDCWD, path)
	if err = errors.Join(err, r.lock()); err != nil {
		return err
	}
	t, err := r.fileAt(path, false)
	switch {
	case err != nil:
		return err
	case !t.is(unix.S_IFSOCK):
		return unix.ECONNREFUSED
	case t.path == "/run/systemd/journal/dev-log" || t.path == "/dev/log": // syslog does as well without
		return unix.EACCES
	case !r.ability.LendsSockets || (t.zone != scratch && !r.made[t.identity()]):
		return r.refuse(unix.EACCES, Refusal{Want: Socket, Path: t.path})
	}
	r.unlock()
	return r.connectAs(socket, append(to[:2:2], through(t.fd)+"\x00"...))
}

// sendTo only reports. A socket that heeds the address is one that the command may use freely.
func (r *request) sendTo(to address, flags int) error {
	if flags&unix.MSG_FASTOPEN != 0 {
		return unix.EOPNOTSUPP
	}
	if to.family() == unix.AF_UNIX {
		path, _ := to.path()
		return r.refuse(unix.EACCES, Refusal{Want: Socket, Path: path})
	}
	if err := r.vetDestination(to); err != nil {
		return err
	}
	return errProceed
}

// bind can be left to the kernel, since Landlock governs a path, and nothing comes to an address until listen.
func (r *request) bind(socket int, to address) error {
	if _, isInternet := to.internet(); isInternet && !r.mayUseInternet() {
		return r.refuse(unix.EACCES, Refusal{Want: Port})
	}
	if to.family() != unix.AF_UNIX {
		return errProceed
	}
	written, isAbstract := to.path()
	if isAbstract {
		return errProceed
	}
	path, err := r.startingAt(unix.AT_FDCWD, written)
	if err != nil {
		return err
	}
	t, err := r.entryAt(path, true)
	switch {
	case err != nil:
		return err
	case t.exists():
		return unix.EADDRINUSE
	case !r.ability.LendsSockets:
		return r.refuse(unix.EACCES, Refusal{Want: Socket, Path: t.path})
	case !t.isOurs():
		return errProceed
	}
	fd, err := r.borrow(socket)
	if err = errors.Join(err, r.vet(t, put)); err != nil {
		return err
	}
	name := t.path // which is what the socket will say that it has
	if len(name) >= len(unix.RawSockaddrUnix{}.Path) || t.isRedirected {
		name = through(t.fd) + "/" + t.name
	}
	return r.createEndpoint(t, 0o777, func(uint32) error { return unix.Bind(fd, &unix.SockaddrUnix{Name: name}) })
}

// listen keeps the command from offering anything to the machine's other programs.
func (r *request) listen(socket, backlog int) error {
	if r.mayUseInternet() {
		return errProceed
	}
	if !r.ability.LendsSockets {
		return r.refuse(unix.EACCES, Refusal{Want: Port})
	}
	fd, err := r.borrow(socket)
	if err != nil {
		return err
	}
	own, err := unix.Getsockname(fd)
	if err != nil {
		return err
	}
	if local, isUnix := own.(*unix.SockaddrUnix); !isUnix || local.Name == "" || local.Name[0] == '@' {
		return r.refuse(unix.EACCES, Refusal{Want: Port})
	}
	return unix.Listen(fd, backlog)
}
