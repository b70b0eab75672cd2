package member

import (
	"cmp"
	"iter"
	"strings"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

const maxAvatarBuffer = 1024

// Profiles holds each member's latest card. The zero Profiles is ready to use.
type Profiles struct {
	Places Places
	// records holds each profileRecord, packed.
	records Texts
	folders folders
	packing pack.Writer
}

// supersedes orders two statements of one fact: the later wins, and at equal
// times the greater event id, so that arrival order does not matter.
func supersedes(at event.Instant, id string, oldAt event.Instant, oldID string) bool {
	return cmp.Or(cmp.Compare(at, oldAt), cmp.Compare(id, oldID)) > 0
}

// Card returns m's card, which is empty when they have no profile.
func (p *Profiles) Card(m Number) event.Card { return p.CardIn(new(strings.Builder), m) }

// CardIn is Card for many members in turn, whose avatars then share a buffer's memory.
func (p *Profiles) CardIn(avatars *strings.Builder, m Number) event.Card {
	packed := p.records.Get(m)
	if packed == "" {
		return event.Card{}
	}
	var record profileRecord
	p.readCard(pack.NewReader(packed), &record)
	avatar := record.file
	if record.folder != "" {
		size := len(record.folder) + len(record.file)
		if room := avatars.Cap(); room-avatars.Len() < size {
			avatars.Reset()
			avatars.Grow(max(size, min(4*room, maxAvatarBuffer)))
		}
		avatars.WriteString(record.folder)
		avatars.WriteString(record.file)
		avatar = avatars.String()[avatars.Len()-size:]
	}
	return event.Card{Nickname: record.nickname, Avatar: avatar, Province: p.Places.Code(record.regions[Province]), City: p.Places.Code(record.regions[City])}
}

// Nickname is quicker than Card, for a pass over every member.
func (p *Profiles) Nickname(m Number) string { return pack.NewReader(p.records.Get(m)).Text() }

// Prefetch makes the cards of a Batch of members quick to read next.
func (p *Profiles) Prefetch(members []Number) { p.records.Prefetch(members) }

// StatedAt returns the time and event of m's profile. The id is empty if they have none.
func (p *Profiles) StatedAt(m Number) (at event.Instant, eventID string) {
	if p.records.Get(m) == "" {
		return 0, ""
	}
	record := p.record(m)
	return record.at, EventID(record.packedID)
}

// Members yields those who have a profile.
func (p *Profiles) Members() iter.Seq[Number] { return p.records.Members() }

// Set takes the profile event at a position. Its card is shown unless a later one
// is already held.
func (p *Profiles) Set(m Number, e *event.Event, position event.Position) {
	at, id := p.StatedAt(m)
	isLatest := id == "" || supersedes(e.At, e.ID, at, id)
	record := profileRecord{nickname: e.Card.Nickname, regions: p.Places.regionsOf(*e.Card), at: e.At}
	p.Places.add(m, placement{StampOf(e.At, e.Reach, position), e.ID, record.regions}, id, isLatest)
	if isLatest {
		record.folder, record.file = splitAvatar(e.Card.Avatar)
		record.packedID = string(AppendEventID(make([]byte, 0, 32), e.ID))
		p.setRecord(m, &record)
	}
}

// Erase forgets m's profile and, unless they are to be kept, their regions at every time.
func (p *Profiles) Erase(m Number, keepRegions bool) {
	if record := p.record(m); keepRegions && record.packedID != "" {
		p.setRecord(m, &profileRecord{regions: record.regions, at: record.at, packedID: record.packedID})
		return
	}
	p.records.Set(m, "")
	p.Places.erase(m)
}

// Snapshot returns a copy that later changes to p do not reach.
func (p *Profiles) Snapshot() Profiles {
	return Profiles{Places: p.Places.snapshot(), records: p.records.Snapshot(), folders: p.folders.snapshot()}
}

// Has reports whether m has a profile.
func (p *Profiles) Has(m Number) bool { return p.records.Get(m) != "" }

// WriteMember encodes the profile that m has, in a form that can be read by itself.
func (p *Profiles) WriteMember(w *pack.Writer, m Number) {
	record := p.record(m)
	for _, text := range [...]string{record.nickname, record.folder, record.file, record.packedID, p.Places.Code(record.regions[Province]), p.Places.Code(record.regions[City])} {
		w.Text(text)
	}
	w.Int(int64(record.at))
	p.Places.write(w, m)
}

// ReadMember gives m, who has no profile, the one that WriteMember wrote.
func (p *Profiles) ReadMember(r *pack.Reader, m Number) {
	record := profileRecord{nickname: r.Text(), folder: r.Text(), file: r.Text(), packedID: r.Text()}
	record.regions, record.at = regions{p.Places.enrol(r.Text()), p.Places.enrol(r.Text())}, event.Instant(r.Int())
	p.Places.read(r, m, record.regions)
	p.setRecord(m, &record)
}
