package console

import (
	"fmt"
	"testing"
	"time"
)

func TestThrottle(t *testing.T) {
	throttle, now := newThrottle(), time.Now()
	expect := func(client, user string, want time.Duration) {
		t.Helper()
		if wait := throttle.attempt(client, user, now); wait != want {
			t.Errorf("%s from %s must wait %v, want %v", user, client, wait, want)
		}
	}
	for i := range 5 {
		expect(fmt.Sprintf("[2001:db8::%d]:1", i), "ann", 0)
	}
	expect("[2001:db8::99]:2", "ann", 10*time.Second)
	expect("192.0.2.1:1", "ann", 0)
	now = now.Add(10 * time.Second)
	expect("[2001:db8::1]:1", "ann", 0)
	expect("[2001:db8::1]:1", "ann", 10*time.Second)

	for i := range 30 {
		expect("192.0.2.2:1", fmt.Sprint("user", i), 0)
	}
	expect("192.0.2.2:1", "another", 2*time.Second)
}
