package localserver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// DiskFolder is where, in a server's folder, MountDisk mounts.
const DiskFolder = "disk"

// Disk is the path of the server's DiskFolder.
func (p *Process) Disk() string { return filepath.Join(p.dir, DiskFolder) }

// MountDisk puts a tmpfs on Disk until Close. It needs Linux and the right to
// mount; after an error, Disk is an ordinary folder.
func (p *Process) MountDisk(megabytes int) error {
	err := os.Mkdir(p.Disk(), 0o700)
	if err == nil {
		err = p.runTool("mount", "-t", "tmpfs", "-o", fmt.Sprintf("size=%dm,mode=700", megabytes), "tmpfs", p.Disk())
	}
	p.mounted = err == nil
	return err
}

// FillDisk makes a running server's writes fail, until free is called. A mounted
// disk is really filled. Otherwise the server and its children get a file size
// limit of one byte, which needs Linux, and see EFBIG in place of ENOSPC.
func (p *Process) FillDisk() (free func() error, err error) {
	if !p.mounted {
		return func() error { return p.limitFiles("unlimited") }, p.limitFiles("1")
	}
	filler, err := os.Create(filepath.Join(p.Disk(), "filler"))
	if err != nil {
		return nil, err
	}
	for block := make([]byte, 1<<20); err == nil; {
		_, err = filler.Write(block)
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = nil
	}
	return func() error { return os.Remove(filler.Name()) }, errors.Join(err, filler.Close())
}

func (p *Process) limitFiles(size string) error {
	limit := func(pid int) error {
		err := p.runTool("prlimit", "--pid", strconv.Itoa(pid), "--fsize="+size+":")
		if errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			return nil
		}
		return err
	}
	// The parent is first, so that children forked after the listing inherit it.
	failures := limit(p.pid)
	childIDs, err := children(p.pid)
	for _, child := range childIDs {
		failures = errors.Join(failures, limit(child))
	}
	return errors.Join(failures, err)
}
