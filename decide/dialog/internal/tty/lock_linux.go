package tty

import (
	"os"
	"strconv"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// deviceLocks finds the pseudo-terminal behind /dev/tty. A lock on /dev/tty itself would hold
// up the prompts on every other terminal.
func deviceLocks() []*flock.Flock {
	const pseudoTerminalMajor = 136
	device, err := openDevice()
	if err != nil {
		return nil
	}
	defer device.close()
	number, err := unix.IoctlGetUint32(device.in, unix.TIOCGDEV)
	if err != nil || unix.Major(uint64(number)) != pseudoTerminalMajor {
		return nil
	}
	path := "/dev/pts/" + strconv.Itoa(int(unix.Minor(uint64(number))))
	return []*flock.Flock{flock.New(path, flock.SetFlag(os.O_RDONLY|unix.O_NOCTTY))}
}
