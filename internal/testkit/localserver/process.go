package localserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	stopTimeout = 30 * time.Second
	readyPoll   = 5 * time.Millisecond
	logFile     = "output.log"
	logTail     = 4 << 10
)

// A Spec says how to run a server.
type Spec struct {
	// Path, which may be a bare name, and Args are the command. It runs in the server's folder.
	Path string
	Args []string
	// Env is the whole environment; nil inherits this program's.
	Env []string
	// Ready returns nil once the server can be used.
	Ready func(context.Context) error

	user  *syscall.Credential // nil is the current user
	stop  syscall.Signal      // asks for a clean shutdown; SIGTERM if zero
	abort syscall.Signal      // ends the server and its children at once; SIGKILL if zero
}

// A Process is a server that can be stopped, killed, paused and started again
// on the same address and files. Call its methods from one goroutine at a time.
type Process struct {
	spec     Spec
	dir      string
	watchdog *watchdog
	pid      int // 0 while stopped
	exited   chan struct{}
	paused   []int
	mounted  bool
}

// NewProcess makes the server's folder and does not start it. The caller
// must Close it. The error is a *MissingError when the program is not installed.
func NewProcess(spec Spec) (_ *Process, err error) {
	spec.Path, err = Find(spec.Path)
	if err != nil {
		return nil, err
	}
	spec.stop = cmp.Or(spec.stop, syscall.SIGTERM)
	spec.abort = cmp.Or(spec.abort, syscall.SIGKILL)
	dir, err := os.MkdirTemp("", "localserver-"+filepath.Base(spec.Path)+"-")
	if err != nil {
		return nil, err
	}
	watcher, err := startWatchdog(dir, spec.abort)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &Process{spec: spec, dir: dir, watchdog: watcher}, nil
}

// PID is the server's process id, or 0 while it is stopped.
func (p *Process) PID() int { return p.pid }

// Log returns everything that the server has printed, over all its runs.
func (p *Process) Log() string {
	log, err := os.ReadFile(filepath.Join(p.dir, logFile))
	if err != nil {
		return err.Error()
	}
	return string(log)
}

// writeFile puts a file in the server's folder, and gives both to the server's user.
func (p *Process) writeFile(name, content string) error {
	path := filepath.Join(p.dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil || p.spec.user == nil {
		return err
	}
	uid, gid := int(p.spec.user.Uid), int(p.spec.user.Gid)
	return errors.Join(os.Chown(p.dir, uid, gid), os.Chown(path, uid, gid))
}

func (p *Process) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env = p.dir, p.spec.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: p.spec.user}
	return cmd
}

// Start runs the server and returns when it is ready. If it exits first or ctx
// ends, the server is left stopped and the error quotes its output.
func (p *Process) Start(ctx context.Context) error {
	if p.pid != 0 {
		return fmt.Errorf("%s is already running", p.spec.Path)
	}
	log, err := os.OpenFile(filepath.Join(p.dir, logFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := p.command(p.spec.Path, p.spec.Args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	exited := make(chan struct{})
	p.pid, p.exited = cmd.Process.Pid, exited
	go func() {
		_ = cmd.Wait() // A killed server fails by design; one that fails alone says why in its log.
		close(exited)
	}()
	if err := errors.Join(p.watchdog.watch(p.pid), p.await(ctx, p.spec.Ready)); err != nil {
		output := p.Log()
		return errors.Join(fmt.Errorf("start %s: %w\n%s", p.spec.Path, err, output[max(0, len(output)-logTail):]), p.Kill())
	}
	return nil
}

// await polls until check passes, the server exits or ctx ends.
func (p *Process) await(ctx context.Context, check func(context.Context) error) error {
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return errors.New("the server exited")
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		case <-time.After(readyPoll):
		}
	}
}

// Stop shuts the server down cleanly and keeps its files. A server that will
// not stop is killed, and that is an error. Stopping twice does nothing.
func (p *Process) Stop() error { return p.end(p.spec.stop) }

// Interrupt asks a running server to shut down cleanly, and does not wait. Stop
// or Kill must follow.
func (p *Process) Interrupt() error {
	if p.pid == 0 {
		return fmt.Errorf("%s is not running", p.spec.Path)
	}
	return signal(p.spec.stop, p.pid)
}

// Exited is closed when the server's latest run has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Kill ends the server as a crash would, with no chance to save anything.
func (p *Process) Kill() error { return p.end(p.spec.abort) }

func (p *Process) end(sig syscall.Signal) error {
	if p.pid == 0 {
		return nil
	}
	var err error
	select {
	case <-p.exited:
	default:
		err = errors.Join(signal(sig, p.pid), p.Resume())
	}
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		err = errors.Join(fmt.Errorf("%s ignored %v", p.spec.Path, sig), signal(syscall.SIGKILL, p.pid))
		<-p.exited
	}
	p.pid, p.paused = 0, nil
	return errors.Join(err, p.watchdog.watch())
}

// Pause freezes the server and its children. Connections stay open and get no
// answer, as on a host that hangs.
func (p *Process) Pause() error {
	if p.pid == 0 {
		return fmt.Errorf("%s is not running", p.spec.Path)
	}
	// The parent stops first, so that it forks no child after they are listed.
	p.paused = []int{p.pid}
	if err := signal(syscall.SIGSTOP, p.pid); err != nil {
		return err
	}
	childIDs, err := children(p.pid)
	p.paused = append(p.paused, childIDs...)
	return errors.Join(err, p.watchdog.watch(p.paused...), signal(syscall.SIGSTOP, childIDs...))
}

// Resume undoes Pause, and does nothing to a server that is not paused.
func (p *Process) Resume() error {
	paused := p.paused
	if paused == nil {
		return nil
	}
	p.paused = nil
	return errors.Join(signal(syscall.SIGCONT, paused...), p.watchdog.watch(p.pid))
}

// Close kills the server and removes its files.
func (p *Process) Close() error { return errors.Join(p.Kill(), p.watchdog.finish()) }

func signal(sig syscall.Signal, pids ...int) error {
	var failures error
	for _, pid := range pids {
		if err := syscall.Kill(pid, sig); !errors.Is(err, syscall.ESRCH) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// children lists by parent because each Postgres backend leads a process group
// of its own, out of reach of a signal to the server's group.
func children(parent int) ([]int, error) {
	table, err := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=").Output()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	var pids []int
	for line := range strings.Lines(string(table)) {
		var pid, ppid int
		if _, err := fmt.Sscan(line, &pid, &ppid); err == nil && ppid == parent {
			pids = append(pids, pid)
		}
	}
	return pids, nil
}

func listening(ctx context.Context, addr *net.TCPAddr) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr.String())
	if err != nil {
		return err
	}
	return conn.Close()
}

// runTool runs a program as the server's user.
func (p *Process) runTool(program string, args ...string) error {
	path, err := Find(program)
	if err != nil {
		return err
	}
	if output, err := p.command(path, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}
	return nil
}
