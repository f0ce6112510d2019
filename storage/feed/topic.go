package feed

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/storage/kafka"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

const (
	topicPollPause = 50 * time.Millisecond
	// mostFetched is about how many bytes of records one micro-batch takes, if there is memory for them.
	mostFetched = 64 << 20
	// recordOverhead is what a record takes in memory besides its key and value.
	recordOverhead = 200
)

// Topic is the records of some Kafka partitions.
type Topic struct {
	client *kafka.Client
	limit  int64
	// table is zero for a topic that has none.
	table metastore.ID
	// offsets has a place for each partition that was ever seen, and found those of the last look.
	offsets []metastore.PartitionOffset
	found   []kafka.Partition
	isNew   bool
	looked  time.Time
}

// NewTopic returns a source that takes at most limit offsets at a time, unless that is zero. A new one starts where its options say.
func NewTopic(options *kafka.Options, offset metastore.Offset, isNew bool, limit int64) (*Topic, error) {
	client, err := options.Connect()
	return &Topic{client: client, limit: cmp.Or(limit, math.MaxInt64), table: offset.Table, offsets: slices.Clone(offset.Partitions), isNew: isNew}, err
}

func (t *Topic) offsetOf(topic string, partition int32) *metastore.PartitionOffset {
	at, isKnown := slices.BinarySearchFunc(t.offsets, topic, func(offset metastore.PartitionOffset, topic string) int {
		return cmp.Or(cmp.Compare(offset.Topic, topic), cmp.Compare(offset.Partition, partition))
	})
	if !isKnown { // One that is added later is read from its first record.
		t.offsets = slices.Insert(t.offsets, at, metastore.PartitionOffset{Topic: topic, Partition: partition})
	}
	return &t.offsets[at]
}

// Look implements [Source].
func (t *Topic) Look(ctx context.Context, _ bool) (err error) {
	if t.found, err = t.client.Partitions(ctx); err != nil {
		return err
	}
	for _, p := range t.found {
		offset, id := t.offsetOf(p.Topic, p.Number), p.TopicID.String()
		if t.isNew {
			offset.First, offset.Next = t.client.Starting.In(p), t.client.Starting.In(p)
		}
		if offset.TopicID != "" && offset.TopicID != id {
			if t.client.FailsOnDataLoss {
				return kafka.Replaced(p.Topic)
			}
			offset.First, offset.Next = p.Start, p.Start
		}
		offset.TopicID = id
	}
	t.isNew, t.looked = false, time.Now()
	return nil
}

// Backlog implements [Source].
func (t *Topic) Backlog() Backlog {
	backlog := Backlog{Due: t.looked.Add(topicPollPause)}
	for _, p := range t.found {
		next := t.offsetOf(p.Topic, p.Number).Next
		backlog.Size, backlog.IsReady = backlog.Size+max(0, p.End-next), backlog.IsReady || next != p.End
	}
	return backlog
}

// Rewind implements [Source]. Records that have expired since are an error when they are next taken.
func (t *Topic) Rewind(_ context.Context, isForced bool) error {
	for i := range t.offsets { // A pattern stops matching a topic that is deleted.
		offset := &t.offsets[i]
		if slices.ContainsFunc(t.found, func(p kafka.Partition) bool { return p.Topic == offset.Topic && p.Number == offset.Partition }) {
			continue
		}
		if offset.First < offset.Next && !isForced {
			return errGone(fmt.Sprintf("topic %q is gone", offset.Topic))
		}
		offset.Next = offset.First
	}
	for _, p := range t.found {
		offset := t.offsetOf(p.Topic, p.Number)
		if isForced {
			offset.First = min(max(offset.First, p.Start), p.End)
		} else if offset.First < p.Start && offset.First < offset.Next {
			return errGone(fmt.Sprintf("records of topic %q have expired", p.Topic))
		}
		offset.Next = offset.First
	}
	return nil
}

// Take gives each partition a share, so that their event times move on together.
func (t *Topic) Take(ctx context.Context, account *memory.Account) (*Increment, error) {
	taken, backlog := &Records{topic: t}, float64(t.Backlog().Size)
	bytes := min(mostFetched, account.Allowance(0)/2)
	for _, p := range t.found {
		offset := t.offsetOf(p.Topic, p.Number)
		next, err := t.client.Reachable(p, offset.Next)
		if err != nil {
			return nil, err
		}
		share := float64(p.End-next) / max(backlog, 1)
		if t.limit < int64(backlog) {
			p.End = min(p.End, next+max(1, int64(share*float64(t.limit))))
		}
		for room := int64(share * float64(bytes)); next < p.End && room >= 0 && err == nil; {
			var records []*kgo.Record
			records, next, err = t.client.Fetch(ctx, p, next)
			size := sizeOf(records)
			account.Charge(size)
			taken.records, room = append(taken.records, records...), room-size
		}
		if offset.Next = next; err != nil {
			return nil, err
		}
	}
	increment := exactly(taken.Table(0, taken.Len(), nil), int64(taken.Len()))
	increment.Records, increment.Rows = taken, func() int64 { return int64(taken.Len()) }
	return increment, nil
}

func sizeOf(records []*kgo.Record) (bytes int64) {
	for _, record := range records {
		bytes += int64(len(record.Key) + len(record.Value) + recordOverhead)
	}
	return bytes
}

// Offset implements [Source].
func (t *Topic) Offset() metastore.Offset {
	return metastore.Offset{Table: t.table, Partitions: slices.Clone(t.offsets)}
}

// Close implements [Source].
func (t *Topic) Close() { t.client.Close() }

// Records are the messages of an increment, a partition after another. One that is at fault can be told from the rest.
type Records struct {
	topic   *Topic
	records []*kgo.Record
}

// Len is their number.
func (r *Records) Len() int { return len(r.records) }

// Table returns those from one position up to another, apart from those at some positions, which ascend.
func (r *Records) Table(start, end int, leftOut []int) catalog.Table {
	var kept []*kgo.Record
	for _, position := range leftOut {
		kept, start = append(kept, r.records[start:position]...), position+1
	}
	return r.topic.client.Table(append(kept, r.records[start:end]...))
}

// Describe says where one of them is in its topic.
func (r *Records) Describe(position int) string {
	record := r.records[position]
	return fmt.Sprintf("topic %q, partition %d, offset %d", record.Topic, record.Partition, record.Offset)
}

// PutBack returns those from a position on to the source, as if they had not been taken.
func (r *Records) PutBack(position int) {
	for _, record := range slices.Backward(r.records[position:]) {
		r.topic.offsetOf(record.Topic, record.Partition).Next = record.Offset
	}
	r.records = r.records[:position]
}
