package pipeline

import "sync"

// runAloneAtFirst spares a run that is soon over the waking of other threads, which can take longer than its work.
func (r *Runner) runAloneAtFirst(workers int, current *run, source Source, sink Sink) {
	var others sync.WaitGroup
	defer others.Wait()
	current.callOthers = func() {
		current.callOthers = nil
		for i := 1; i < workers; i++ {
			w := r.worker(i)
			others.Go(func() { w.work(current, source, sink) })
		}
	}
	r.worker(0).work(current, source, sink)
}

// CallOthers starts the other workers of a source that [Source.StartsAlone], unless they are at work already.
func (w *Worker) CallOthers() {
	if w.run.callOthers != nil {
		w.run.callOthers()
	}
}
