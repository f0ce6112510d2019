package wire

import (
	"bytes"
	"cmp"
	"encoding/binary"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/emberhouse/emberhouse/session"
)

// minBatch is the number of rows from which planning one statement for them all is quicker than running each.
const minBatch = 16

// Drivers send a batch as a Bind, perhaps this Describe, and an Execute that starts so, for each row.
const (
	describeUnnamed = "D\x00\x00\x00\x06P\x00"
	executeUnnamed  = "E\x00\x00\x00\x09\x00"
	rowLimitSize    = 4
)

// A run is executions of one prepared write that have arrived together.
type run struct {
	prepared  *session.Prepared
	rows      [][]session.Value
	described []bool
	// size is the number of bytes that their messages take.
	size int
}

// takeRun handles the messages that are waiting, if they start with a run. When it leaves them
// unread, they are handled one by one.
func (c *connection) takeRun() (handled bool, err error) {
	waiting, _ := c.in.stream.Peek(c.in.stream.Buffered())
	if c.skipToSync || c.idleLimited || c.singly > 0 || len(waiting) < minBatch*len(executeUnnamed) || waiting[0] != 'B' {
		return false, nil
	}
	r := &run{}
	for more := true; more; {
		more = r.take(c.session, waiting[r.size:])
	}
	if c.singly = len(r.rows); len(r.rows) < minBatch {
		return false, nil
	}
	tag, err := c.session.RunBatch(r.prepared, r.rows)
	switch {
	case err != nil:
		return true, c.endExtended(err)
	case tag == "":
		return false, nil
	}
	for _, described := range r.described {
		if c.send(&pgproto3.BindComplete{}); described {
			c.describeRows(nil)
		}
		c.Complete(tag)
	}
	c.singly = 0
	_, err = c.in.stream.Discard(r.size)
	return true, cmp.Or(err, c.flushIfFull())
}

// take adds the execution that the bytes start with, if all of it is there and it belongs to the run.
func (r *run) take(s *session.Session, waiting []byte) bool {
	if len(waiting) < 5 || waiting[0] != 'B' {
		return false
	}
	end := 1 + int(binary.BigEndian.Uint32(waiting[1:]))
	var bind pgproto3.Bind
	if end < 5 || end > len(waiting) || bind.Decode(waiting[5:end]) != nil || bind.DestinationPortal != "" || len(bind.ResultFormatCodes) > 1 {
		return false
	}
	prepared, err := s.Prepared(bind.PreparedStatement)
	if err != nil || !prepared.CanRunBatch() || r.prepared != nil && r.prepared != prepared {
		return false
	}
	values, err := parameterValues(&bind, len(prepared.Parameters))
	rest, described := bytes.CutPrefix(waiting[end:], []byte(describeUnnamed))
	rest, executed := bytes.CutPrefix(rest, []byte(executeUnnamed))
	if err != nil || !executed || len(rest) < rowLimitSize {
		return false
	}
	r.prepared, r.rows, r.described = prepared, append(r.rows, values), append(r.described, described)
	r.size += len(waiting) - len(rest) + rowLimitSize
	return true
}
