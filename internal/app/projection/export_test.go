package projection

const CatchUpRounds = catchUpRounds

const LargeUpdate = largeUpdate

// DamageRankings makes the next update of any live ranking panic.
func (p *Projector) DamageRankings() {
	s := p.state.Load()
	s.locked(func() {
		for w := range s.writers {
			w.LeaderboardRanking = w.Plan.NewWriter(w.Period, s.Roster()).LeaderboardRanking
		}
	})
}
