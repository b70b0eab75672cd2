package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"leaderboard/internal/adapter/apiclient"
)

type exportCmd struct {
	serverFlags

	Board    string `arg:"" help:"The board: daily, weekly, monthly or a custom slug."`
	Period   string `help:"A period key such as 2024-01-15, or 'previous'. The open period by default."`
	Revision int    `help:"A revision of a finalized period. The latest by default."`
	Format   string `help:"csv or ndjson." enum:"csv,ndjson" default:"csv"`
	Output   string `help:"The file to write. Standard output by default." short:"o" placeholder:"FILE"`
}

func (c *exportCmd) Run(ctx context.Context, h Host) error {
	client, err := c.client("read")
	if err != nil {
		return err
	}
	query := apiclient.ExportQuery{Board: c.Board, Period: c.Period, Revision: c.Revision, Format: c.Format}
	var got apiclient.Exported
	download := func(out io.Writer) (err error) {
		got, err = client.Export(ctx, query, out)
		return err
	}
	if c.Output == "" || c.Output == "-" {
		err = download(h.Stdout)
	} else {
		err = writeAtomically(c.Output, download)
	}
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("entries: %d", got.Entries)
	if got.Digest != "" {
		summary += fmt.Sprintf(", revision: %s, digest: %s", got.Revision, got.Digest)
	}
	_, err = fmt.Fprintln(h.Stderr, summary)
	return err
}

// writeAtomically gives path what write produces, or leaves it as it was. A device
// or a pipe cannot be replaced, so it is written in place.
func writeAtomically(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		out, err := os.OpenFile(filepath.Clean(path), os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(out), out.Close())
	}
	linked, _ := filepath.EvalSymlinks(path) // Empty for a file that is still to be made.
	path = cmp.Or(linked, path)
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	defer func() { _ = os.Remove(temporary.Name()) }()
	if err := errors.Join(write(temporary), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
