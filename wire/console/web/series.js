// Decides what a chart of a result shows.

/**
 * @typedef {{name: string, values: (?string)[]}} Series A value is the server's text, or missing.
 * @typedef {{labels: string[], positions: ?number[], series: Series[], note: string}} Figure
 *   Positions are set when the labels are times or numbers, and then ascend.
 */

const mostSeries = 8, mostBars = 60;

/**
 * The first column runs along the bottom. The columns of numbers after it are the series, unless the
 * second is not one: then each of its values is a series of the first column of numbers.
 * @param {import('./api.js').Result} result
 * @returns {?Figure}
 */
export function figureOf({Columns, Rows}) {
  const measures = [...Columns.keys()].filter(i => i > 0 && Columns[i].IsNumber);
  if (!Rows || measures.length === 0) return null;
  const points = [...Map.groupBy(Rows, row => row[0] ?? 'NULL')].map(([label, rows]) => ({label, rows, position: positionOf(label, Columns[0])}));
  const isOrdered = points.length > 1 && points.every(point => Number.isFinite(point.position));
  if (isOrdered) points.sort((a, b) => a.position - b.position);
  const shown = isOrdered ? points : points.slice(0, mostBars);

  let series;
  if (points.length === Rows.length) {
    series = measures.map(i => ({name: Columns[i].Name, values: shown.map(({rows}) => rows[0][i])}));
  } else if (points.every(({rows}) => new Set(rows.map(row => row[1])).size === rows.length) && measures.at(-1) > 1) {
    const measure = measures.find(i => i > 1);
    series = [...new Set(Rows.map(row => row[1]))].slice(0, mostSeries + 1).map(name =>
      ({name: name ?? 'NULL', values: shown.map(({rows}) => rows.find(row => row[1] === name)?.[measure])}));
  } else {
    return null; // Several values would fall on one point, and adding them up may not be what is meant.
  }
  const notes = [shown.length < points.length && `the first ${mostBars} of ${points.length} labels`, series.length > mostSeries && `the first ${mostSeries} series`];
  return {
    labels: shown.map(point => point.label), positions: isOrdered ? shown.map(point => point.position) : null,
    series: series.slice(0, mostSeries), note: notes.filter(Boolean).join(' and '),
  };
}

/**
 * @param {string} label
 * @param {import('./api.js').Column} column
 */
function positionOf(label, column) {
  if (column.IsTemporal) return Date.parse(label.replace(' ', 'T').replace(/(T.*[+-]\d\d)$/, '$1:00').replace(/(T[\d:.]+)$/, '$1Z'));
  return column.IsNumber ? Number(label) : NaN;
}
