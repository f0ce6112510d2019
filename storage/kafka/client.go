// Package kafka reads Kafka topics, with Spark's options and columns.
//
// It joins no consumer group and commits no offset. A [Client] says which offsets each partition has
// and fetches a range of them, so whoever reads decides exactly which records that is. [Connector]
// makes a table of all that there are when a scan starts.
package kafka

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

const (
	// patience is how long a request is tried, and so how long a broker may be away unnoticed.
	patience = 3 * time.Second
	// metadataAge is how long a new partition may go unseen.
	metadataAge = 10 * time.Millisecond
	fetchBytes  = 4 << 20
)

// Client is a connection to a cluster. It is safe for concurrent use.
type Client struct {
	*Options
	kafka *kgo.Client
}

// Partition is a partition as it was at one moment. It has the offsets from Start up to End.
type Partition struct {
	Topic      string
	TopicID    kadm.TopicID
	Number     int32
	Start, End int64
	leader     int32
}

// Connect returns a client, which the caller closes. It reaches no broker yet.
func (o *Options) Connect() (*Client, error) {
	client, err := kgo.NewClient(append([]kgo.Opt{kgo.SeedBrokers(o.servers...), kgo.ClientID("emberhouse"), kgo.DisableClientMetrics(),
		kgo.MetadataMinAge(metadataAge), kgo.RetryTimeout(patience), kgo.DialTimeout(patience)}, o.connection...)...)
	if err != nil {
		return nil, invalid("Kafka: %w", err)
	}
	return &Client{o, client}, nil
}

// Close ends the connections.
func (c *Client) Close() { c.kafka.Close() }

func explain(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return sqlerr.New(sqlerr.ConnectionFailure, "Kafka: %w", err)
}

// Partitions returns those that the options pick, in order. Records of an open transaction, and all after them, are past the end.
func (c *Client) Partitions(ctx context.Context) ([]Partition, error) {
	admin := kadm.NewClient(c.kafka)
	topics, err := admin.ListTopics(ctx, slices.AppendSeq(slices.Clip(c.topics), maps.Keys(c.assigned))...)
	if err != nil {
		return nil, explain(ctx, err)
	}
	maps.DeleteFunc(topics, func(name string, _ kadm.TopicDetail) bool { return c.pattern != nil && !c.pattern.MatchString(name) })
	for _, topic := range topics {
		if errors.Is(topic.Err, kerr.UnknownTopicOrPartition) {
			return nil, sqlerr.New(sqlerr.UndefinedObject, "Kafka topic %q does not exist", topic.Topic)
		}
	}
	if err := topics.Error(); err != nil || len(topics) == 0 {
		return nil, explain(ctx, err)
	}
	listEnds := admin.ListEndOffsets
	if c.readsCommitted {
		listEnds = admin.ListCommittedOffsets
	}
	starts, startErr := admin.ListStartOffsets(ctx, topics.Names()...)
	ends, endErr := listEnds(ctx, topics.Names()...)
	if err := cmp.Or(startErr, endErr, starts.Error(), ends.Error()); err != nil {
		return nil, explain(ctx, err)
	}
	var partitions []Partition
	for _, topic := range topics.Sorted() {
		for _, p := range topic.Partitions.Sorted() {
			start, hasStart := starts.Lookup(p.Topic, p.Partition)
			end, hasEnd := ends.Lookup(p.Topic, p.Partition)
			if hasStart && hasEnd && (c.assigned == nil || slices.Contains(c.assigned[p.Topic], p.Partition)) {
				partitions = append(partitions, Partition{p.Topic, topic.ID, p.Partition, start.Offset, end.Offset, p.Leader})
			}
		}
	}
	return partitions, nil
}

// Fetch returns some records from an offset up to the partition's End, and the offset that follows them.
// Offsets have gaps, where records were compacted away or a transaction was aborted.
func (c *Client) Fetch(ctx context.Context, p Partition, from int64) (records []*kgo.Record, next int64, err error) {
	request, wanted := kmsg.NewPtrFetchRequest(), kmsg.NewFetchRequestTopicPartition()
	wanted.Partition, wanted.FetchOffset, wanted.PartitionMaxBytes = p.Number, from, fetchBytes
	request.Topics = []kmsg.FetchRequestTopic{{Topic: p.Topic, TopicID: p.TopicID, Partitions: []kmsg.FetchRequestTopicPartition{wanted}}}
	options := kgo.ProcessFetchPartitionOpts{Offset: from, Topic: p.Topic, Partition: p.Number}
	if c.readsCommitted {
		request.IsolationLevel, options.IsolationLevel = 1, kgo.ReadCommitted()
	}
	answer, err := c.kafka.Broker(int(p.leader)).RetriableRequest(ctx, request)
	if err != nil {
		return nil, 0, explain(ctx, err)
	}
	response := answer.(*kmsg.FetchResponse)
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return nil, 0, explain(ctx, cmp.Or(kerr.ErrorForCode(response.ErrorCode), errors.New("the broker did not answer for the partition")))
	}
	fetched, next := kgo.ProcessFetchPartition(options, &response.Topics[0].Partitions[0], kgo.DefaultDecompressor(), nil)
	if fetched.Err == nil && next <= from {
		fetched.Err = errors.New("the broker has records that it did not send")
	}
	return slices.DeleteFunc(fetched.Records, func(record *kgo.Record) bool { return record.Offset >= p.End }), min(next, p.End), explain(ctx, fetched.Err)
}

// Reachable returns the offset from which to read in place of a wanted one, or an error if records are lost and that matters.
func (o *Options) Reachable(p Partition, wanted int64) (int64, error) {
	if p.Start <= wanted && wanted <= p.End {
		return wanted, nil
	}
	if !o.FailsOnDataLoss {
		return p.Start, nil
	}
	return 0, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "offset %d of topic %q, partition %d, is lost: the partition has the offsets from %d up to %d",
		wanted, p.Topic, p.Number, p.Start, p.End).WithHint("Records have expired, or the topic was made anew. Set failOnDataLoss to false to go on without them.")
}

// Replaced reports a topic that was deleted and made again after some of it was read.
func Replaced(topic string) error {
	return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "topic %q is not the one that was read before", topic).
		WithHint("Records may have been lost with the earlier one. Set failOnDataLoss to false to go on from the start of this one.")
}
