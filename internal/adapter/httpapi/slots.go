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
	// evicted is closed when the slot goes to another client.
	evicted chan struct{}
}

func newStreamSlots(limit int) *streamSlots {
	return &streamSlots{limit: limit, byAddress: map[string]int{}, byClient: map[client][]*slot{}}
}

// take returns nil when every slot is in use and the client has its share.
func (s *streamSlots) take(by client) *slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open >= s.limit {
		other := s.toEvict(by)
		if other == nil {
			return nil
		}
		s.remove(other)
		close(other.evicted)
	}
	taken := &slot{client: by, evicted: make(chan struct{})}
	s.open++
	s.byAddress[by.address]++
	s.byClient[by] = append(s.byClient[by], taken)
	return taken
}

// toEvict returns the newest slot of the client with the most, provided that it
// keeps at least as many as the newcomer will have. Different addresses are
// compared as wholes, so a forged X-Forwarded-For takes nothing from another.
func (s *streamSlots) toEvict(newcomer client) *slot {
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

// release frees a slot, unless it has been evicted.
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
