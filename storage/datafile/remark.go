package datafile

import "github.com/emberhouse/emberhouse/sql/catalog"

// Listener is the session of a scan's Env, if it passes notices on. Any goroutine may call it.
type Listener interface {
	// Remark sends only the first of a statement's notices on one subject.
	Remark(subject, notice string)
}

// Remark gives a notice to whoever asked for a scan.
func Remark(request *catalog.ScanRequest, subject, notice string) {
	if request.Env == nil {
		return
	}
	if listener, ok := request.Env.Session.(Listener); ok {
		listener.Remark(subject, notice)
	}
}
