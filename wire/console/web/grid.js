// Shows a result's rows. Values stay the server's text, so no digit is lost.

import {element} from './dom.js';

/** Cells are added about this many at a time, as the end comes into view. */
const cellsAtOnce = 2000;
/** The grid cuts a longer value short. A download has all of it. */
const longestValue = 2000;

/** @param {import('./api.js').Result} result */
export function grid({Columns, Rows}) {
  const rows = Rows ?? [], body = element('tbody');
  const addRows = () => {
    const end = Math.min(body.childElementCount + Math.max(Math.floor(cellsAtOnce / (Columns.length + 1)), 60), rows.length);
    for (let i = body.childElementCount; i < end; i++) {
      body.append(element('tr', {}, element('th', {}, String(i + 1)), ...rows[i].map((value, c) => cell(value, Columns[c]))));
    }
  };
  addRows();
  const headings = Columns.map(column => element(column.IsNumber ? 'th.number' : 'th', {}, column.Name, element('small.clip', {title: column.Type}, column.Type)));
  const onscroll = ({target}) => target.scrollTop + 2 * target.clientHeight > target.scrollHeight && addRows();
  return element('div.grid', {tabIndex: 0, onscroll}, element('table', {}, element('thead', {}, element('tr', {}, element('th'), ...headings)), body));
}

/**
 * @param {?string} value
 * @param {import('./api.js').Column} column
 */
function cell(value, column) {
  const tag = column.IsNumber ? 'td.number' : 'td';
  if (value === null) return element(`${tag}.null`, {}, 'NULL');
  const shown = value.length > longestValue ? `${value.slice(0, longestValue)}…` : value;
  return element(tag, value.length > 50 ? {title: shown} : {}, shown);
}

/**
 * Saves the rows as COPY would write them: NULL is nothing, and an empty string is quoted.
 * @param {import('./api.js').Result} result
 */
export function downloadCSV({Columns, Rows}) {
  const field = value => value === '' || /[",\r\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value ?? '';
  const lines = [Columns.map(column => column.Name), ...Rows ?? []].map(row => row.map(field).join(',') + '\n');
  const href = URL.createObjectURL(new Blob(lines, {type: 'text/csv'}));
  element('a', {href, download: 'result.csv'}).click();
  URL.revokeObjectURL(href);
}
