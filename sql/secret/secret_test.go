package secret_test

import (
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/secret"
)

func TestStatementsLoseTheirSecrets(t *testing.T) {
	for _, text := range []string{
		"ALTER USER bob PASSWORD /* new */ 'hunter2'",
		"ALTR USER bob PASSWORD 'hunter2'",
		"CREATE TABLE t USING jdbc OPTIONS (user 'a', password 'hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS (password = hunter2)",
		`CREATE TABLE t USING jdbc OPTONS ("password" "hunter2")`,
		"CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:mysql://h/d?user=a&password=hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:mysql://a:hunter2@h/d', password 'other')",
		"CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:sqlserver://h;user=a;PWD=hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:oracle:thin:scott/hunter2@h:1521:d')",
		"CREATE TABLE t USING es OPTIONS (es.net.http.auth.pass 'hunter2')",
		`CREATE TABLE t USING kafka OPTIONS ('kafka.sasl.jaas.config' = 'Module required x="hunter2";')`,
		"ALTER TABLE t SET TBLPROPERTIES (`api_key` = 'hunter2')",
		"CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:postgresql://me@corp:hunter2@db/shop')",
		"CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:postgresql://app:2024,hunter2@db/shop')",
		"CREATE TABLE t USING jdbc OPTIONS (url 'jdbc:postgresql://app:''hunter2@db/shop')",
		"CREATE TABLE t USING opensearch OPTIONS (nodes 'elastic:hunter2@host:9200')",
		"CREATE TABLE t USING opensearch OPTIONS ('es.nodes' = 'http://a/, elastic:hunter2@b')",
		"SET spark.hadoop.fs.s3a.secret.key=hunter2",
		"SET hivevar:db_password = hunter2",
		"SELECT set_config('fs.s3a.session.token', 'hunter2', false)",
		"SELECT * FROM read_csv('s3://b/k', secret_access_key => 'hunter2')",
		"SELECT * FROM parquet.`s3a://id:hunter2/x@bucket/key`",
		"SELECT 'sc://host:15002/;token=hunter2'",
	} {
		if shown := secret.Statement(text); strings.Contains(shown, "hunter2") || !strings.HasSuffix(shown, secret.Hidden) {
			t.Errorf("%s\nis shown as\n%s", text, shown)
		}
	}
}

func TestStatementsWithoutSecretsStayWhole(t *testing.T) {
	for _, text := range []string{
		`SELECT password, "token" FROM users WHERE o_orderkey = '1'`,
		"CREATE TABLE t (key int PRIMARY KEY, passenger text) USING csv OPTIONS (path 's3://bucket:9000/a', header 'true')",
		"INSERT INTO t (url, mail) VALUES ('http://ann@h:80','a@b')",
		"CREATE SCHEMA sales AUTHORIZATION etl",
		`SET SESSION AUTHORIZATION 'etl'`,
	} {
		if shown := secret.Statement(text); shown != text {
			t.Errorf("%s\nis shown as\n%s", text, shown)
		}
	}
}

func TestValues(t *testing.T) {
	for _, c := range [][3]string{
		{"Password", "x", "<hidden>"},
		{"fs.s3a.access.key", "x", "<hidden>"},
		{"url", "jdbc:postgresql://me@corp:pw@db/shop", "jdbc:postgresql://me@corp:<hidden>@db/shop"},
		{"url", "jdbc:postgresql://app:2024,x@db/shop", "jdbc:postgresql://app:<hidden>@db/shop"},
		{"url", "jdbc:postgresql://app:'x@db/shop", "jdbc:postgresql://app:<hidden>@db/shop"},
		{"url", "jdbc:postgresql://me@db:5432/shop", "jdbc:postgresql://me@db:5432/shop"},
		{"es.nodes", "elastic:pw@a:9200, me@corp:pw@b", "elastic:<hidden>@a:9200, me@corp:<hidden>@b"},
		{"contact", "mailto:ann@corp", "mailto:ann@corp"},
		{"user", "ann", "ann"},
		{"partitionkey", "id", "id"},
		{"url", "jdbc:postgresql://h:5432/d?user=a@b&password=x y@z&ssl=true", "jdbc:postgresql://h:5432/d?user=a@b&password=<hidden>&ssl=true"},
		{"url", "jdbc:postgresql://h:5432/d?password=x y@z&ssl=true", "jdbc:postgresql://h:5432/d?password=<hidden>&ssl=true"},
		{"nodes", "https://ann:p@ss/word@h:9200", "https://ann:<hidden>@h:9200"},
	} {
		if shown := secret.Value(c[0], c[1]); shown != c[2] {
			t.Errorf("%s = %s is shown as %s", c[0], c[1], shown)
		}
	}
}
