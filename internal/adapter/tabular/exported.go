package tabular

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/go-faster/jx"

	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/event"
)

// Administrator loads the parts of an export of events that need an admin.
type Administrator interface {
	HasMembers(ctx context.Context) (bool, error)
	// Apply defines a board, or hides or erases a member.
	Apply(ctx context.Context, line wire.ExportLine) error
	// Restore is Service.Send for events whose ids may be reserved ones.
	Restore(ctx context.Context, events []byte) (wire.Receipt, error)
	// RestoreLeague sends a league's line, and reports whether its board has it now.
	RestoreLeague(ctx context.Context, line []byte) (loaded bool, err error)
}

// isExport reports whether a file begins as an export of events does.
func isExport(head []byte) bool {
	return bytes.HasPrefix(head, []byte(`{"type":"`+wire.BoardLine+`","slug":`))
}

// restorer is a Service whose events may have reserved ids.
type restorer struct {
	Service
	admin Administrator
}

func (r restorer) Send(ctx context.Context, events []byte) (wire.Receipt, error) {
	if bytes.Contains(events, []byte(`{"id":"`+event.OwnPrefix)) {
		return r.admin.Restore(ctx, events)
	}
	return r.Service.Send(ctx, events)
}

// loadExport sends an export's events exactly as they stand, in order: the export
// has settled every time, tie and correction already.
func loadExport(ctx context.Context, src *source, opts *Options, to Service, watcher Watcher) (total Summary, err error) {
	if opts.Type != "" || len(opts.Map)+len(opts.Set)+len(opts.NoReferrer)+len(opts.Where)+len(opts.NegateWhen) > 0 || opts.IDPrefix != "" || opts.Retract {
		return total, errors.New("an export of events is loaded as it is, without --type, --map, --set, --where, --negate-when, --no-referrer, --id-prefix or --retract")
	}
	settings, err := settingsOf(src.exported)
	if err != nil {
		return total, err
	}
	target, err := applySettings(ctx, settings, opts.Admin)
	if err != nil {
		return total, err
	}
	watcher.Started("an export of events; "+string(target), src.size)

	var request array
	flush := func() error {
		receipt, refusals, err := request.send(ctx, restorer{to, opts.Admin})
		if err != nil {
			return err
		}
		total.Rows += len(request.lines)
		total.Accepted += receipt.Accepted
		total.Duplicates += receipt.Duplicates
		total.Refused += len(refusals)
		watcher.Delivered(refusals, total)
		request.reset()
		return nil
	}
	err = src.exported(func(raw []byte, line int, offset int64) error {
		if _, isSetting := wire.ParseExportLine(raw); isSetting {
			return nil
		}
		if !request.hasRoomFor(raw, opts) {
			if err := flush(); err != nil {
				return err
			}
		}
		request.add(line, raw)
		total.Offset = offset
		return nil
	})
	if err == nil {
		err = flush()
	}
	if err == nil {
		err = applyErasures(ctx, settings, opts.Admin)
	}
	if err == nil && target != noAdmin {
		err = restoreLeagues(ctx, src.exported, opts.Admin, target)
	}
	return total, err
}

// destination is what an export is loaded into, in the words that tell the user.
type destination string

const (
	emptyInstall destination = "it has the boards too"
	installInUse destination = "its boards are not defined, since the install has members already"
	noAdmin      destination = "its boards are not defined, since that needs an admin's token"
)

// restoreLeagues comes last, since a league may at once settle a period that has ended
// since the export. An install in use may be one whose import was interrupted, so the
// service decides which of its boards to leave alone.
func restoreLeagues(ctx context.Context, read objects, admin Administrator, target destination) error {
	return read(func(raw []byte, number int, _ int64) error {
		line, _ := wire.ParseExportLine(raw)
		if line.Type != wire.LeagueLine {
			return nil
		}
		loaded, err := admin.RestoreLeague(ctx, raw)
		if err == nil && !loaded && target == emptyInstall {
			err = errors.New("the board here has other rules, or tiers of its own; import into an empty install")
		}
		if err != nil {
			return fmt.Errorf("line %d: league %s: %w", number, line.Slug, err)
		}
		return nil
	})
}

// applyErasures comes after the events, which hold nothing of an erased member's
// profile but the regions that boards go by. An erased member would not take those.
func applyErasures(ctx context.Context, settings []wire.ExportLine, admin Administrator) error {
	for _, line := range settings {
		if !line.Erased {
			continue
		}
		if err := admin.Apply(ctx, line); err != nil {
			return fmt.Errorf("%s %s: %w", line.Type, line.UserID, err)
		}
	}
	return nil
}

// settingsOf returns an export's boards and moderated members. It fails for one
// that is damaged or cut short, before anything is sent.
func settingsOf(read objects) (settings []wire.ExportLine, err error) {
	ended := false
	err = read(func(raw []byte, number int, _ int64) error {
		line, isSetting := wire.ParseExportLine(raw)
		ended = line.Type == wire.EndLine
		if isSetting && !ended && line.Type != wire.LeagueLine {
			settings = append(settings, line)
		}
		if !jx.Valid(raw) {
			return fmt.Errorf("line %d: the export is damaged or cut short; export it again", number)
		}
		return nil
	})
	if err == nil && !ended {
		err = errors.New("the export is cut short: its last line is missing; export it again")
	}
	return settings, err
}

// applySettings leaves alone the boards of an install that is in use. Hiding comes
// before any event, so that a hidden member is never shown.
func applySettings(ctx context.Context, settings []wire.ExportLine, admin Administrator) (destination, error) {
	target := emptyInstall
	inUse, err := admin.HasMembers(ctx)
	if inUse {
		target = installInUse
	}
	if errors.Is(err, wire.ErrForbidden) && settings[len(settings)-1].Type == wire.BoardLine {
		return noAdmin, nil
	}
	if err != nil {
		return "", fmt.Errorf("loading the export's boards and hidden members: %w", err)
	}
	for _, line := range settings {
		if inUse && line.Type == wire.BoardLine {
			continue
		}
		line.Erased = false
		if err := admin.Apply(ctx, line); err != nil {
			return "", fmt.Errorf("%s %s%s: %w", line.Type, line.Slug, line.UserID, err)
		}
	}
	return target, nil
}
