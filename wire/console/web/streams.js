// Lists the streams, and how far each is behind its source.

import {call} from './api.js';
import {element, empty, keepFresh, listing} from './dom.js';
import {count, duration} from './format.js';

/**
 * @typedef {{Schema: string, Name: string, State: string, Lag: number, Backlog: number, Rows: number, LateRows: number,
 *   RowsPerSecond: number, LastError: string}} Stream
 */

export function streamsPage() {
  const page = element('div.page');
  const headings = {Name: 'wide', State: '', Lag: 'number', Backlog: 'number', 'Rows a second': 'number', Rows: 'number', 'Late rows': 'number'};
  keepFresh(page, () => call('GET', 'streams'), (/** @type {?Stream[]} */ streams) => streams?.length
    ? [element('h1', {}, 'Streams'), listing(headings, streams.map(stream => [
      element('div', {}, element('span.muted', {}, `${stream.Schema}.`), element('strong', {}, stream.Name),
        stream.LastError && element('pre.muted', {}, stream.LastError)),
      element(`span.badge.${stream.State}`, {}, stream.State), duration(stream.Lag), count(stream.Backlog),
      count(Math.round(stream.RowsPerSecond)), count(stream.Rows), count(stream.LateRows),
    ]))]
    : [empty('There are no streams', 'Streaming tables and materialized views show here, with how far each lags behind its source.')]);
  return page;
}
