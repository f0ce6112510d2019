COPY (SELECT 1 AS id) TO 'exports/orders/' (FORMAT orc);
COPY (SELECT 1 AS id) TO 'events/monday.avro';
