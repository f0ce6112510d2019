"""Does jobs through psqlODBC. interfaces_drivers.go has the form of requests and replies."""
import functools
import os
import re
import sys
import time
import zlib
from decimal import Decimal

import pyodbc

pyodbc.pooling = False
HOST, PORT, DATABASE, USER, SCHEMA = sys.argv[1:]


def connect(options=""):
    login = f"Server={HOST};Port={PORT};Database={DATABASE};Uid={USER};Pwd={os.environ['PGPASSWORD']};SSLmode=disable"
    return pyodbc.connect(f"Driver={{PostgreSQL Unicode}};{login};{options}", autocommit=True)


@functools.cache
def lasting(page_rows):
    connection = connect(f"UseDeclareFetch=1;Fetch={page_rows}" if page_rows else "")
    connection.execute(f"SET search_path = {SCHEMA}")
    return connection


def typed(value):
    if re.fullmatch(r"\d{1,18}", value):
        return int(value)
    return Decimal(value) if re.fullmatch(r"\d+\.\d+", value) else value


def browse(cursor, schema):
    yield [(t.table_name, t.table_type) for t in cursor.tables(schema=schema)]
    for table in "t0", "t1", "t2":
        yield [(c.column_name, c.type_name) for c in cursor.columns(table, schema=schema)]
        yield [key.column_name for key in cursor.primaryKeys(table, schema=schema)]
        yield [index.column_name for index in cursor.statistics(table, schema=schema)]
        yield cursor.foreignKeys(foreignTable=table, foreignSchema=schema).fetchall()


def run(cursor, action, count, text, arguments):
    """Yields the rows of each result."""
    if action == "browse":
        yield from browse(cursor, text)
    elif action == "connect":
        for _ in range(count):
            another = connect()
            yield another.execute(text).fetchall()
            another.close()
    elif action == "batch":
        cursor.fast_executemany = True
        cursor.executemany(text, arguments)
    else:
        for row in arguments or [()]:
            if cursor.execute(text, *row).description:
                yield cursor.fetchall()


for line in sys.stdin:
    action, count, in_transaction, is_checked, rows, text = line.rstrip("\n").split("\t")
    arguments = [[typed(value) for value in next(sys.stdin).rstrip("\n").split("\t")] for _ in range(int(rows))]
    connection = lasting(int(count) if action == "pages" else 0)
    start = time.perf_counter_ns()
    connection.autocommit = in_transaction == "false" and action != "batch"
    results = list(run(connection.cursor(), action, int(count), text, arguments))
    connection.commit()
    elapsed = time.perf_counter_ns() - start
    checked = [zlib.crc32(repr(row).encode()) for result in results for row in result] if is_checked == "true" else []
    print(elapsed, len(checked), sum(checked), flush=True)
