// Draws a result as lines or bars. Floats only place the marks: the legend shows the server's text.

import {element, fill} from './dom.js';
import {figureOf} from './series.js';

const margin = {top: 12, right: 40, bottom: 26, left: 56};
const compact = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 4});

/**
 * @param {import('./api.js').Result} result
 * @returns {?HTMLElement} Null if the result does not lend itself to a chart.
 */
export function chart(result) {
  const figure = figureOf(result);
  if (!figure) return null;
  const legend = element('div.row.legend'), plot = element('div.plot');
  const showValues = at => fill(legend,
    ...figure.series.map(({name, values}, i) => element(`span.series-${i}`, {}, '● ', element('span', {}, name, at >= 0 && ` ${values[at] ?? '–'}`))),
    at >= 0 ? element('strong', {}, figure.labels[at]) : figure.note && element('span.muted', {}, `Only ${figure.note}`));
  showValues(-1);
  new ResizeObserver(() => plot.clientWidth && fill(plot, draw(figure, plot.clientWidth, plot.clientHeight, showValues))).observe(plot);
  return element('div.chart', {}, plot, legend);
}

/**
 * @param {import('./series.js').Figure} figure
 * @param {number} width
 * @param {number} height
 * @param {(index: number) => void} point It is told which label the pointer is at, or -1.
 */
function draw(figure, width, height, point) {
  const {labels, positions, series} = figure;
  const numbers = series.map(({values}) => values.map(value => Number(value ?? NaN)));
  const ticks = ticksFor(numbers.flat().filter(Number.isFinite));
  const y = scale(ticks[0], ticks.at(-1), height - margin.bottom, margin.top);
  const x = scale(positions?.[0] ?? -0.5, positions?.at(-1) ?? labels.length - 0.5, margin.left, width - margin.right);
  const xs = (positions ?? [...labels.keys()]).map(x);
  const pointer = shape('line', {class: 'pointer', y1: margin.top, y2: height - margin.bottom, visibility: 'hidden'});
  const picture = shape('svg', {role: 'img', 'aria-label': `Chart of ${series.map(({name}) => name).join(', ')}`},
    ...ticks.flatMap(tick => [
      shape('line', {class: 'rule', x1: margin.left, x2: width - margin.right, y1: y(tick), y2: y(tick)}),
      shape('text', {x: margin.left - 8, y: y(tick) + 4, 'text-anchor': 'end'}, compact.format(tick))]),
    ...bottomLabels(labels, xs, height - 6), pointer,
    ...numbers.map((values, i) => shape('g', {class: `series-${i}`},
      ...positions ? line(xs, values.map(y)) : bars(xs, values.map(y), y(0), (x(1) - x(0)) * 0.72, i, series.length))));
  picture.onpointermove = event => {
    const nearest = xs.reduce((best, at, i) => Math.abs(at - event.offsetX) < Math.abs(xs[best] - event.offsetX) ? i : best, 0);
    setAttributes(pointer, {x1: xs[nearest], x2: xs[nearest], visibility: 'visible'});
    point(nearest);
  };
  picture.onpointerleave = () => {
    setAttributes(pointer, {visibility: 'hidden'});
    point(-1);
  };
  return picture;
}

/**
 * Leaves a gap where a value is missing.
 * @param {number[]} xs
 * @param {number[]} ys
 */
function line(xs, ys) {
  const has = i => Number.isFinite(ys[i]);
  const present = [...ys.keys()].filter(has);
  const dotted = present.filter(i => xs.length <= 60 || !has(i - 1) && !has(i + 1));
  return [shape('path', {d: present.map(i => `${has(i - 1) ? 'L' : 'M'}${xs[i]},${ys[i]}`).join('')}),
    ...dotted.map(i => shape('circle', {cx: xs[i], cy: ys[i], r: 2.5}))];
}

/**
 * @param {number[]} xs
 * @param {number[]} ys
 * @param {number} zero
 * @param {number} room The width that the series share at each label.
 * @param {number} place This one's among them.
 * @param {number} sharers
 */
function bars(xs, ys, zero, room, place, sharers) {
  const width = Math.min(room / sharers, 72);
  return [...ys.keys()].filter(i => Number.isFinite(ys[i])).map(i =>
    shape('rect', {x: xs[i] + (place - sharers / 2) * width, y: Math.min(ys[i], zero), width: width * 0.92, height: Math.abs(ys[i] - zero), rx: 2}));
}

/**
 * Writes as many labels as fit.
 * @param {string[]} labels
 * @param {number[]} xs
 * @param {number} y
 */
function bottomLabels(labels, xs, y) {
  const longest = 19, characterWidth = 7, gap = 14;
  let freeFrom = -Infinity;
  return labels.flatMap((label, i) => {
    const text = label.replace(/ 00:00:00([+-][\d:]+)?$/, '').slice(0, longest), half = text.length * characterWidth / 2;
    if (xs[i] - half < freeFrom) return [];
    freeFrom = xs[i] + half + gap;
    return [shape('text', {x: xs[i], y, 'text-anchor': 'middle'}, text)];
  });
}

/**
 * Returns about five round numbers that span zero and the values.
 * @param {number[]} values
 */
function ticksFor(values) {
  const least = values.reduce((a, b) => Math.min(a, b), 0), greatest = values.reduce((a, b) => Math.max(a, b), 0);
  const rough = greatest / 5 - least / 5 || 1, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find(factor => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  return Array.from({length: Math.max(Math.ceil(greatest / step) - first, 1) + 1}, (_, i) => (first + i) * step);
}

/** @type {(from: number, to: number, start: number, end: number) => (value: number) => number} */
const scale = (from, to, start, end) => value => start + (value - from) / (to - from || 1) * (end - start);

/**
 * @param {string} tag
 * @param {Object<string, string | number>} attributes
 * @param {...import('./dom.js').Child} children
 */
function shape(tag, attributes, ...children) {
  return fill(setAttributes(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes), ...children);
}

/**
 * @param {SVGElement} target
 * @param {Object<string, string | number>} attributes
 */
function setAttributes(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  return target;
}
