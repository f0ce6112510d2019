package wire

// A client that gives ProgressOption at start-up is told how its statements are getting on, in notices
// whose SQLSTATE is ProgressState. The message is the share that is done, and the detail is the time taken.
const (
	ProgressOption = "_pq_.progress"
	ProgressState  = "00P01"
)
