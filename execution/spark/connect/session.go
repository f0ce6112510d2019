package connect

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protowire"
)

const (
	service = "/spark.connect.SparkConnectService/"
	// farewellTime bounds a call that only tidies up. Spark also does so by itself, later.
	farewellTime = 5 * time.Second
)

// Session is a Spark session. It is safe for concurrent use. Once the cluster has forgotten it, or has
// been restarted, its operations fail with [ErrSessionLost].
type Session struct {
	client *Client
	id     string
	// serverID tells it from a new session, without our settings, that Spark would make under the same ID.
	serverID string
}

// Open starts a session with some of Spark's settings.
func (c *Client) Open(ctx context.Context, settings map[string]string) (*Session, error) {
	const operation, set, serverSessionID = 3, 1, 4
	s := &Session{client: c, id: uuid.NewString()}
	response, err := s.call(ctx, "Config", s.request().with(operation, holding(set, message{}.withPairs(1, settings))))
	s.serverID = string(response.field(serverSessionID))
	return s, err
}

// Close frees the session on the cluster.
func (s *Session) Close() { s.tidy("ReleaseSession", s.request()) }

// request starts a message with the fields that every request has.
func (s *Session) request() message {
	return message{}.withText(1, s.id).with(2, message{}.withText(1, s.client.user))
}

func (s *Session) call(ctx context.Context, method string, request message) (response message, err error) {
	err = s.client.connection.Invoke(metadata.NewOutgoingContext(ctx, s.client.headers), service+method, request, &response)
	return response, s.client.explain(ctx, err)
}

func (s *Session) tidy(method string, request message) {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	_, _ = s.call(ctx, method, request) // A cluster that does not answer has nothing of ours left to free.
}

// Operation is a running plan. It belongs to one goroutine.
type Operation struct {
	session *Session
	id      string
	ctx     context.Context
	cancel  context.CancelFunc
	stream  grpc.ClientStream
	ended   bool
	counted message
}

// Run starts a plan. The caller closes the operation.
func (s *Session) Run(ctx context.Context, plan Plan) (*Operation, error) {
	const planField, operationID, serverSessionID = 3, 6, 8
	o := &Operation{session: s, id: uuid.NewString()}
	o.ctx, o.cancel = context.WithCancel(metadata.NewOutgoingContext(ctx, s.client.headers))
	stream, err := s.client.connection.NewStream(o.ctx, &grpc.StreamDesc{ServerStreams: true}, service+"ExecutePlan")
	if err != nil {
		o.cancel()
		return nil, s.client.explain(ctx, err)
	}
	// A failure to send is reported by the first read.
	_ = stream.SendMsg(s.request().with(planField, plan.encoded).withText(operationID, o.id).withText(serverSessionID, s.serverID))
	o.stream = stream
	return o, nil
}

// Next returns some rows as an Arrow stream, or nil after the last.
func (o *Operation) Next() ([]byte, error) {
	const arrowBatch, data, observedMetrics, values, long = 2, 2, 6, 2, 7
	for !o.ended {
		var response message
		if err := o.stream.RecvMsg(&response); err != nil {
			if o.ended = o.ctx.Err() == nil; errors.Is(err, io.EOF) {
				break
			}
			return nil, o.session.client.explain(o.ctx, err)
		}
		if count := response.field(observedMetrics).field(values).field(long); count != nil {
			o.counted = count
		}
		if rows := response.field(arrowBatch).field(data); rows != nil {
			return rows, nil
		}
	}
	return nil, nil
}

// Counted returns, after the end, how many rows passed through [Relation.Counted].
func (o *Operation) Counted() (rows int64, known bool) {
	count, size := protowire.ConsumeVarint(o.counted)
	return int64(count), size > 0
}

// Close interrupts the operation's jobs, unless it has ended.
func (o *Operation) Close() {
	const interruptType, byOperationID, operationID = 4, 3, 6
	if !o.ended {
		o.ended = true
		o.session.tidy("Interrupt", o.session.request().withNumber(interruptType, byOperationID).withText(operationID, o.id))
	}
	o.cancel()
}
