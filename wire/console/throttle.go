package console

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A rule allows a burst of failed logins, and then one each interval.
type rule struct {
	burst    int
	interval time.Duration
}

// The second rule keeps a client from trying many users, and so from pushing its own count out of memory.
var (
	ruleForUser   = rule{burst: 5, interval: 10 * time.Second}
	ruleForClient = rule{burst: 30, interval: 2 * time.Second}
)

// throttle slows down the guessing of passwords. It counts by client, so that nobody can lock a user out from elsewhere.
type throttle struct {
	mutex sync.Mutex
	// clearAt says when each count will have run down to nothing.
	clearAt *simplelru.LRU[attempter, time.Time]
}

type attempter struct {
	rule    rule
	network netip.Prefix
	user    string
}

func newThrottle() *throttle {
	counts, _ := simplelru.NewLRU[attempter, time.Time](10_000, nil) // It fails only for a size below 1.
	return &throttle{clearAt: counts}
}

func attemptersOf(client, user string) [2]attempter {
	address, _ := netip.ParseAddrPort(client) // The server made it.
	host := address.Addr().Unmap()
	network, _ := host.Prefix(min(host.BitLen(), 64)) // One machine may have all of an IPv6 network.
	return [2]attempter{{ruleForUser, network, user}, {ruleForClient, network, ""}}
}

// attempt counts a login as failed before it is checked, so that many at once gain nothing. If it is one
// too many it is not counted, and the result is how long to wait.
func (t *throttle) attempt(client, user string, now time.Time) (wait time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	attempters, owed := attemptersOf(client, user), [2]time.Duration{}
	for i, who := range attempters {
		clearAt, _ := t.clearAt.Get(who)
		owed[i] = max(clearAt.Sub(now), 0) + who.rule.interval
		wait = max(wait, owed[i]-time.Duration(who.rule.burst)*who.rule.interval)
	}
	for i, who := range attempters {
		if wait == 0 {
			t.clearAt.Add(who, now.Add(owed[i]))
		}
	}
	return wait
}

// forgive takes back an attempt that succeeded.
func (t *throttle) forgive(client, user string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, who := range attemptersOf(client, user) {
		if clearAt, found := t.clearAt.Get(who); found {
			t.clearAt.Add(who, clearAt.Add(-who.rule.interval))
		}
	}
}
