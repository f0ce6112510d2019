// Writes measurements for people, and names for SQL.

/**
 * @param {number} number
 * @param {string} [noun] It is made plural if need be.
 */
export function count(number, noun) {
  const digits = number.toLocaleString('en');
  return noun ? `${digits} ${noun}${number === 1 ? '' : 's'}` : digits;
}

/** @param {number} bytes */
export function size(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 5);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]}`;
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  const units = [[86_400e9, 'days'], [3600e9, 'h'], [60e9, 'min'], [1e9, 's']];
  const [length, unit] = units.find(([length]) => nanoseconds >= length) ?? [1e6, 'ms'];
  const amount = nanoseconds / length;
  return `${Number(amount.toFixed(amount < 1 ? 2 : amount < 100 ? 1 : 0))} ${unit}`;
}

/**
 * Quotes a name so that it is one name whatever it holds.
 * @param {string} name
 * @param {string} dialect
 */
export function quoteName(name, dialect) {
  const mark = dialect === 'spark' ? '`' : '"';
  return mark + name.replaceAll(mark, mark + mark) + mark;
}

/**
 * Writes a query of a table's first rows.
 * @param {string} schema
 * @param {string} table
 * @param {string} dialect
 */
export function previewQuery(schema, table, dialect) {
  return `SELECT * FROM ${quoteName(schema, dialect)}.${quoteName(table, dialect)} LIMIT 100`;
}
