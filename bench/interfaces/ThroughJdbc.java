import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.sql.*;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/** Does jobs through pgjdbc. interfaces_drivers.go has the form of requests and replies. */
public class ThroughJdbc {
    static String url, user;
    static Connection connection;
    static boolean isChecked;
    static long rows, checksum;

    public static void main(String[] args) throws Exception {
        url = "jdbc:postgresql://%s:%s/%s?sslmode=disable&currentSchema=%s".formatted(args[0], args[1], args[2], args[4]);
        user = args[3];
        connection = connect();
        var requests = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = requests.readLine()) != null;) {
            String[] fields = line.split("\t");
            var arguments = new ArrayList<Object[]>();
            for (int i = Integer.parseInt(fields[4]); i > 0; i--) {
                arguments.add(Arrays.stream(requests.readLine().split("\t")).map(ThroughJdbc::typed).toArray());
            }
            String action = fields[0];
            isChecked = Boolean.parseBoolean(fields[3]);
            rows = checksum = 0;
            long start = System.nanoTime();
            connection.setAutoCommit(!Boolean.parseBoolean(fields[2]) && !action.equals("batch") && !action.equals("pages"));
            run(action, Integer.parseInt(fields[1]), fields[5], arguments);
            connection.setAutoCommit(true);
            System.out.println((System.nanoTime() - start) + " " + rows + " " + checksum);
        }
    }

    static Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user, System.getenv("PGPASSWORD"));
    }

    static Object typed(String value) {
        if (value.matches("\\d{1,18}")) {
            return Long.valueOf(value);
        }
        return value.matches("\\d+\\.\\d+") ? new BigDecimal(value) : value;
    }

    static void run(String action, int count, String text, List<Object[]> arguments) throws SQLException {
        if (action.equals("browse")) {
            browse(connection.getMetaData(), text);
        } else if (action.equals("connect")) {
            for (int i = 0; i < count; i++) {
                try (var another = connect()) {
                    drain(another.createStatement().executeQuery(text));
                }
            }
        } else if (arguments.isEmpty()) {
            try (var statement = connection.createStatement()) {
                statement.setFetchSize(count);
                if (statement.execute(text)) {
                    drain(statement.getResultSet());
                }
            }
        } else {
            runPrepared(action.equals("batch"), text, arguments);
        }
    }

    static void runPrepared(boolean isBatch, String text, List<Object[]> arguments) throws SQLException {
        try (var statement = connection.prepareStatement(text)) {
            for (Object[] row : arguments) {
                for (int i = 0; i < row.length; i++) {
                    statement.setObject(i + 1, row[i]);
                }
                if (isBatch) {
                    statement.addBatch();
                } else if (statement.execute()) {
                    drain(statement.getResultSet());
                }
            }
            statement.executeBatch();
        }
    }

    static void browse(DatabaseMetaData meta, String schema) throws SQLException {
        drain(meta.getTables(null, schema, "%", null), "TABLE_NAME", "TABLE_TYPE");
        drain(meta.getColumns(null, schema, "%", "%"), "TABLE_NAME", "COLUMN_NAME", "TYPE_NAME");
        for (String table : List.of("t0", "t1", "t2")) {
            drain(meta.getColumns(null, schema, table, "%"), "COLUMN_NAME", "TYPE_NAME");
            drain(meta.getPrimaryKeys(null, schema, table), "COLUMN_NAME");
            drain(meta.getIndexInfo(null, schema, table, false, true), "COLUMN_NAME");
            drain(meta.getImportedKeys(null, schema, table));
        }
    }

    /** Reads the named columns, or else all. */
    static void drain(ResultSet result, String... names) throws SQLException {
        int columns = names.length > 0 ? names.length : result.getMetaData().getColumnCount();
        for (; result.next(); rows++) {
            var sum = isChecked ? new CRC32() : null;
            for (int i = 0; i < columns; i++) {
                Object value = names.length > 0 ? result.getObject(names[i]) : result.getObject(i + 1);
                if (isChecked) {
                    sum.update((value + "\t").getBytes());
                }
            }
            checksum += isChecked ? sum.getValue() : 0;
        }
        result.close();
    }
}
