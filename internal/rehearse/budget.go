package rehearse

import "sync"

// A budget shares out a hard cap among attempts that run side by side.
type budget struct {
	mu       sync.Mutex
	limit    float64 // in USD
	spent    float64
	reserved float64
	running  int
}

// reserve returns what one more attempt may spend, of so many that may run at once.
// It returns 0 if that is less than the least that an attempt needs.
func (b *budget) reserve(least float64, atOnce int) float64 {
	// One runaway attempt is not to take all, unless there is little.
	const mostOfAll, anyway = 0.25, 3
	b.mu.Lock()
	defer b.mu.Unlock()
	left := b.limit - b.spent - b.reserved
	share := min(left/float64(max(atOnce-b.running, 1)), max(mostOfAll*b.limit, anyway))
	if share = max(share, least); share > left {
		return 0
	}
	b.reserved += share
	b.running++
	return share
}

// settle notes what an attempt has cost of its allowance.
func (b *budget) settle(allowance, cost float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reserved -= allowance
	b.running--
	b.spent += cost
}

func (b *budget) used() float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.spent
}
