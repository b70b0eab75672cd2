package localserver

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// watchdogScript remembers the last line that it read, a list of process ids.
// Its input ends when this program does, however that happens.
const watchdogScript = `
while read -r line; do pids=$line; done
if [ -n "$pids" ]; then kill -s CONT $pids; kill "-$2" ${pids%% *}; sleep 1; fi
if [ -d "$1/` + DiskFolder + `" ]; then umount -l "$1/` + DiskFolder + `"; fi
rm -rf "$1"`

// A watchdog is a shell that ends a server and removes its folder when this
// program exits without having done so.
type watchdog struct {
	shell *exec.Cmd
	input io.WriteCloser
}

func startWatchdog(dir string, abort syscall.Signal) (*watchdog, error) {
	shell := exec.Command("/bin/sh", "-c", watchdogScript, "watchdog", dir, strconv.Itoa(int(abort)))
	// In a group of its own, it survives the Ctrl-C that ends this program.
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &watchdog{shell: shell, input: input}, shell.Start()
}

// watch replaces the processes to end: the server, then any paused children.
func (w *watchdog) watch(pids ...int) error {
	_, err := fmt.Fprintln(w.input, strings.Trim(fmt.Sprint(pids), "[]"))
	return err
}

// finish returns once the folder is gone.
func (w *watchdog) finish() error {
	return errors.Join(w.input.Close(), w.shell.Wait())
}
