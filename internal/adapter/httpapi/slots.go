package httpapi

import (
	"slices"
	"sync"
)

// streamSlots shares a fixed number of streams among clients. While there is
// room anyone may have any number, since one address can be a whole office.
// Once there is none, a client with fewer takes a slot from one with more.
type streamSlots struct {
	limit int

	mu        sync.Mutex
	open      int
	byAddress map[string]int
	byClient  map[client][]*slot
}

// slot is the right to keep one stream open.
type slot struct {
	client client
	// lost is closed when the slot goes to another client.
	lost chan struct{}
}

func newStreamSlots(limit int) *streamSlots {
	return &streamSlots{limit: limit, byAddress: map[string]int{}, byClient: map[client][]*slot{}}
}

// take returns nil when every slot is in use and the client has its share.
func (s *streamSlots) take(by client) *slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open >= s.limit {
		surplus := s.surplus(by)
		if surplus == nil {
			return nil
		}
		s.remove(surplus)
		close(surplus.lost)
	}
	taken := &slot{client: by, lost: make(chan struct{})}
	s.open++
	s.byAddress[by.address]++
	s.byClient[by] = append(s.byClient[by], taken)
	return taken
}

// surplus returns the newest slot of the client with the most, among those who
// would still have no fewer than the newcomer. Whole addresses are compared
// first, so a forged X-Forwarded-For wins nothing from another address.
func (s *streamSlots) surplus(newcomer client) *slot {
	var most []*slot
	ofAddress, ofClient := s.byAddress[newcomer.address], len(s.byClient[newcomer])
	for holder, slots := range s.byClient {
		if len(slots) <= len(most) {
			continue
		}
		if holder.address == newcomer.address && len(slots) > ofClient+1 || s.byAddress[holder.address] > ofAddress+1 {
			most = slots
		}
	}
	if most == nil {
		return nil
	}
	return most[len(most)-1]
}

// release frees a slot, unless it has been lost.
func (s *streamSlots) release(held *slot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(held)
}

func (s *streamSlots) remove(held *slot) {
	by := held.client
	at := slices.Index(s.byClient[by], held)
	if at < 0 {
		return
	}
	s.open--
	s.byAddress[by.address]--
	s.byClient[by] = slices.Delete(s.byClient[by], at, at+1)
	if len(s.byClient[by]) == 0 {
		delete(s.byClient, by)
	}
	if s.byAddress[by.address] == 0 {
		delete(s.byAddress, by.address)
	}
}
