// Colours SQL. It only guides the eye: the server decides what a text means.

import {element} from './dom.js';

const keywords = new Set(`add all alter analyze and anti as asc begin between by cache case cast cluster commit copy create cross cube
  database default delete desc describe distinct distribute drop else end except exists explain external false filter from full grant
  group having if ilike in inner insert intersect interval into is join lateral left like limit load location materialized merge not
  null nulls offset on or order outer over overwrite partition partitioned pivot qualify recursive replace returning revoke right
  rollback rollup schema select semi set show stored stream streaming table temp temporary then to true truncate union update use
  using values view when where window with`.split(/\s+/));

const strings = {postgres: String.raw`'[^']*'?`, spark: String.raw`'(?:\\[^]|[^'\\])*'?|"(?:\\[^]|[^"\\])*"?`};

/** A longer text is left plain, so that typing stays quick. */
const longestColoured = 50_000;

/**
 * Cuts a text into pieces, each with its class.
 * @param {string} text
 * @param {string} dialect
 * @returns {Generator<[string, string]>}
 */
function* tokens(text, dialect) {
  const pattern = text.length > longestColoured ? /[^\n]+|\n/g : new RegExp(
    String.raw`(?<comment>--.*|/\*[^]*?(?:\*/|$))|(?<string>${strings[dialect]})|(?<numeral>\d[\w.]*)|"[^"]*"?|\x60[^\x60]*\x60?|[\p{L}_][\p{L}\w]*|\s+|[^]`, 'gu');
  for (const {0: token, groups = {}, index} of text.matchAll(pattern)) {
    const isCall = text[index + token.length] === '(' && /^\w/.test(token);
    yield [token, Object.keys(groups).find(name => groups[name]) ?? (keywords.has(token.toLowerCase()) ? 'keyword' : isCall ? 'call' : '')];
  }
}

/**
 * Returns an element for each line of a text.
 * @param {string} text
 * @param {string} dialect
 * @param {number} mistake The offset of a token to underline, or -1.
 */
export function highlight(text, dialect, mistake) {
  const lines = new DocumentFragment();
  let line = lines.appendChild(element('div')), offset = 0;
  mistake = Math.min(mistake, text.trimEnd().length - 1);
  for (const [token, kind] of tokens(text, dialect)) {
    const classes = offset <= mistake && mistake < offset + token.length ? `${kind}.mistake` : kind;
    token.split('\n').forEach((part, i) => {
      if (i > 0) line = lines.appendChild(element('div'));
      line.append(classes ? element(`span.${classes}`, {}, part) : part);
    });
    offset += token.length;
  }
  return lines;
}
