COPY (SELECT 1 AS id) TO 'exports/2024/' (FORMAT parquet);
COPY (SELECT 1 AS id) TO 'exports/sales/' (FORMAT parquet);
