// Package integration tests the server from outside, over the wire.
//
// Most tests are SQL files under testdata. The folder says how a file runs:
//
//   - postgres: on database postgres. A real PostgreSQL gives the same answers.
//   - spark: on database spark, with Spark's answers.
//   - extensions: on database postgres, for what PostgreSQL does not have.
//
// Each file starts in an empty schema named scratch, and runs several times: with both protocols,
// one thread or many, tiny batches, and the cache on or off. ${DIR} is an empty folder that SQL may use.
//
// Blank lines separate cases. A case is SQL, which must succeed unless a line of four dashes says more:
//
//	-- Rows in any order, with | between values. NULL is NULL, and a blank row is (empty).
//	SELECT 1, NULL UNION ALL SELECT 2, 'b';
//	----
//	1|NULL
//	2|b
//
//	-- Any of: ordered keeps the order, names and types add a first line, and tag adds a last one.
//	SELECT 1 AS a;
//	---- ordered names types tag
//	a
//	int4
//	1
//	SELECT 1
//
//	-- The message must contain any text after the SQLSTATE.
//	SELECT 1 / 0;
//	---- error 22012 division by zero
//
// Values are in their text form on the wire, with a line feed written \n. To run one file, to check
// the postgres folder against a real PostgreSQL, and to write that server's answers into a file:
//
//	go test ./integration -run 'TestSQL//spark/settings'
//	go test ./integration -run TestReference -reference postgres://USER@HOST:PORT/DATABASE
//	go test ./integration -run TestReference/joins -reference URL -record
//
// TestSoak runs for a few seconds unless it is given longer:
//
//	go test ./integration -run TestSoak -soak 20m -clients 100 -timeout 30m -v
package integration
