CREATE TABLE orders AS SELECT 1 AS id, 'pen' AS item;
COPY orders TO 'orders.csv';
COPY orders TO 'logs/monday.json.gz';
COPY orders TO 'kv1.txt';
