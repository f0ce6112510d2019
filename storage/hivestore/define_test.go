package hivestore

import (
	"context"
	"io"
	"maps"
	"net"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Package integration tests against a real metastore. These are the definitions and replies that it cannot be made to give.

func TestHiveTypes(t *testing.T) {
	record := types.Struct(types.Field{Name: "a b", Type: types.Array(types.Decimal(9, 2))}, types.Field{Name: "$At", Type: types.Timestamp})
	for text, want := range map[string]types.Type{
		"map<char(2),struct<a b:array<decimal(9,2)>,$At:timestamp>>": types.Map(types.Char(2), record),
		"DECIMAL": types.Decimal(10, 0), "timestamp with local time zone": types.TimestampTZ,
	} {
		if got, err := hiveType(text, 0); err != nil || !got.Equal(want) {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "void", "array<>", "map<int>", "decimal(39,0)", "decimal(2,3)", "varchar(0)", "interval_day_time", strings.Repeat("array<", 1000) + "int" + strings.Repeat(">", 1000)} {
		if got, err := hiveType(text, 0); !sqlerr.Is(err, sqlerr.FeatureNotSupported) {
			t.Errorf("%.20s is %v, %v", text, got, err)
		}
	}
}

func sparkTable(field string) *Table {
	schema := `{"type": "struct", "fields": [{"name": "K", "type": "date"}, {"name": "v", ` + field + `}]}`
	return &Table{Database: "d", Name: "t", storage: storage{location: "file:/placeholder", serdeProperties: map[string]string{"path": "s3a://b/t/"}},
		properties: map[string]string{sparkProvider: "org.apache.spark.sql.parquet", sparkSchema + ".part.0": schema[:9], sparkSchema + ".part.1": schema[9:],
			sparkSchema + ".partCol.0": "k"}}
}

func TestSparkTables(t *testing.T) {
	object, err := sparkTable(`"type": {"type": "map", "keyType": "long", "valueType": "timestamp"}`).Define()
	if err != nil || object.Table.Location != "s3://b/t" || object.Table.DeclaredOnly || object.Columns[1].Name != "K" ||
		object.Table.PartitionBy[0] != object.Columns[1].ID || !object.Columns[0].Type.Equal(types.Map(types.Int64, types.TimestampTZ)) {
		t.Errorf("got %+v, %v", object, err)
	}
	for field, want := range map[string]string{
		`"type": "integer", "metadata": {"EXISTS_DEFAULT": "7"}`:                    "default",
		`"type": "string", "metadata": {"__COLLATIONS": {"v": "spark.UTF8_LCASE"}}`: "collation",
		`"type": {"type": "udt", "sqlType": "string"}`:                              "udt",
		`"type": "variant"`: "variant", `"type": 7`: "damaged",
	} {
		if _, err := sparkTable(field).Define(); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "d.t") {
			t.Errorf("%s gave %v", field, err)
		}
	}
}

func TestTablePropertiesBecomeOptions(t *testing.T) {
	table := &Table{properties: map[string]string{"separatorChar": ";", "owner": "x"},
		storage: storage{location: "/t", columns: []column{{"a", "string", ""}}, serde: hiveSerDes + "OpenCSVSerde", inputFormat: textInput}}
	if object, err := table.Define(); err != nil || !maps.Equal(object.Table.Options, map[string]string{"separatorchar": ";"}) {
		t.Errorf("got %+v, %v", object, err)
	}
}

func TestRepliesThatAreNotAMetastores(t *testing.T) {
	const header = "\x80\x01\x00\x02\x00\x00\x00\x11get_all_databases\x00\x00\x00\x01"
	for _, reply := range []string{"", "HTTP/1.1 400 Bad Request\r\n\r\n", header + "\x00", header + "\x0f\x00\x00\x0b\x00\x00\x00\x02\x00\x00\x00\x01a",
		header + "\x0f\x00\x00\x0b\x7f\xff\xff\xff", header + strings.Repeat("\x0c\x00\x00", 1000)} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		context.AfterFunc(t.Context(), func() { _ = listener.Close() })
		go func() {
			if connection, err := listener.Accept(); err == nil {
				_, _ = io.WriteString(connection, reply)
				_ = connection.(*net.TCPConn).CloseWrite()
				_, _ = io.Copy(io.Discard, connection)
				_ = connection.Close()
			}
		}()
		names, err := (&Client{[]server{newServer(listener.Addr().String())}}).Databases(t.Context())
		if !sqlerr.Is(err, sqlerr.ConnectionFailure) || !strings.Contains(err.Error(), listener.Addr().String()) {
			t.Errorf("%.40q gave %v, %v", reply, names, err)
		}
	}
}
