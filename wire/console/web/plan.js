// Draws a plan as a tree whose rows flow upwards, with a bar for each operator's share of the time.

import {element} from './dom.js';
import {count, duration, size} from './format.js';

/** @typedef {import('./api.js').Operator} Operator */

/** @param {Operator} root */
export function planGraph(root) {
  const times = timesOf(root);
  const total = times.reduce((a, b) => a + b), longest = times.reduce((a, b) => Math.max(a, b));
  /** @type {(operator: Operator) => HTMLElement} */
  const branch = operator => element('li', {}, card(operator, total, longest),
    operator.Inputs && element('div.edge'), operator.Inputs && element('ul', {}, ...operator.Inputs.map(branch)));
  return element('ul.plan', {}, branch(root));
}

/** @type {(operator: Operator) => number[]} */
const timesOf = operator => [operator.Measured?.Time ?? 0, ...(operator.Inputs ?? []).flatMap(timesOf)];

/**
 * @param {Operator} operator
 * @param {number} total
 * @param {number} longest
 */
function card({Kind, Detail, Measured}, total, longest) {
  return element(Measured?.Time === longest ? 'div.operator.hot' : 'div.operator', {tabIndex: 0, title: Detail},
    element('div.row', {}, element('strong.grow', {}, Kind),
      Measured ? `${count(Measured.Rows, 'row')} · ${duration(Measured.Time)}` : total > 0 && 'never ran'),
    element('code.clip', {}, Detail),
    Measured?.Spilled > 0 && element('span.badge.error', {}, `spilled ${size(Measured.Spilled)}`),
    Measured && element('progress', {value: Measured.Time / (total || 1), 'aria-label': 'Share of the time'}));
}
