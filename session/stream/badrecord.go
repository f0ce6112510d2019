package stream

import (
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/feed"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// processGoodRecords is batch.process for rows that may be messages. If one of those makes the query fail,
// the micro-batch ends before it, and the next one fails with its position. On request it is skipped.
func (b *batch) processGoodRecords(increments []*feed.Increment) error {
	before := b.Store.Savepoint()
	failure := b.process()
	if !sqlerr.IsData(failure) {
		return failure
	}
	b.Store.RollbackTo(before)
	isExplained := false
	for i, increment := range increments {
		if increment.Records == nil {
			continue
		}
		hasBad, err := b.setBadAside(b.inputs.sources[i], increment.Records)
		if isExplained = isExplained || hasBad; err != nil {
			return err
		}
	}
	if !isExplained {
		return failure
	}
	return b.process()
}

// badRecord is a message on which the query fails by itself.
type badRecord struct {
	position int
	failure  *sqlerr.Error
}

func (b *batch) setBadAside(source *source, records *feed.Records) (hasBad bool, err error) {
	if b.try(source, records, 0, 0) != nil {
		return false, nil // It fails whatever the records.
	}
	bad, err := b.findBad(source, records, 0, records.Len())
	var skipped []int
	switch {
	case err != nil || len(bad) == 0:
		return false, err
	case source.skipsBadRecords:
		for _, record := range bad {
			skipped = append(skipped, record.position)
		}
		b.next.SkippedRows += int64(len(bad))
	case bad[0].position > 0 && b.follower.notify != nil: // A REFRESH would fail at the next step, and undo this one.
		records.PutBack(bad[0].position)
	default:
		return true, sqlerr.New(bad[0].failure.State, "the record at %s stops the stream: %s", records.Describe(bad[0].position), bad[0].failure.Message).
			WithHint("To go on without such records: ALTER TABLE %s SET TBLPROPERTIES ('skipBadRecords' = 'true').", b.entry.Name)
	}
	source.Table = records.Table(0, records.Len(), skipped)
	return true, nil
}

// findBad halves a range of records until it has the bad ones: all if they are to be skipped, and otherwise the first.
func (b *batch) findBad(source *source, records *feed.Records, start, end int) ([]badRecord, error) {
	failure := b.try(source, records, start, end)
	if !sqlerr.IsData(failure) {
		return nil, failure
	}
	if end-start <= 1 {
		return []badRecord{{start, sqlerr.From(failure)}}, nil
	}
	bad, err := b.findBad(source, records, start, (start+end)/2)
	if err != nil || len(bad) > 0 && !source.skipsBadRecords {
		return bad, err
	}
	later, err := b.findBad(source, records, (start+end)/2, end)
	return append(bad, later...), err
}

// try runs the micro-batch on nothing but a range of one source's records, and undoes it.
func (b *batch) try(tried *source, records *feed.Records, start, end int) error {
	defer b.Store.RollbackTo(b.Store.Savepoint())
	defer func(next metastore.Progress) { b.next = next }(b.next)
	for _, source := range b.inputs.sources {
		defer func(rows catalog.Table) { source.Table = rows }(source.Table)
		source.Table = feed.Nothing().Table
	}
	tried.Table = records.Table(start, end, nil)
	return b.process()
}
