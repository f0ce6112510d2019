import {chart} from './chart.js';
import {choice, element, empty, fill, problem} from './dom.js';
import {count, duration} from './format.js';
import {downloadCSV, grid} from './grid.js';
import {planGraph} from './plan.js';

/** What the last run gave, as a table, a chart or a plan. */
export class Results {
  #view = 'table';
  element = element('section.results', {'aria-label': 'Results'},
    empty('Results appear here', 'Ctrl+Enter runs the selection, or else all of the text.'));

  /** @param {number} share */
  showProgress(share) {
    fill(this.element, element('div.empty', {}, element('progress', {value: share}), `${Math.floor(share * 100)}% read`));
  }

  /** @param {import('./api.js').Problem} error */
  showError(error) {
    fill(this.element, problem(error));
  }

  /**
   * @param {import('./api.js').Answer} answer
   * @param {string} place Where its error is.
   * @param {string} [view] Without it, the view stays as it was.
   */
  show(answer, place, view) {
    this.#view = view ?? this.#view;
    const results = answer.Results ?? [];
    if (answer.Error) fill(this.element, problem(answer.Error, place), results.length > 0 && undone(answer));
    else if (results.length === 0) fill(this.element, empty('Nothing was run', 'The text has no statement.'));
    else this.#showResult(answer, results.findLast(result => result.Columns) ?? results.at(-1));
  }

  /**
   * @param {import('./api.js').Answer} answer
   * @param {import('./api.js').Result} result
   */
  #showResult(answer, result) {
    const drawn = result.Columns && chart(result);
    const views = {table: result.Columns ? 'Table' : 'Result', ...drawn && {chart: 'Chart'}, ...result.Plan && {plan: 'Plan'}};
    const view = this.#view in views ? this.#view : 'table';
    const draw = {
      table: () => result.Columns ? grid(result) : empty(result.Tag, 'The statement has run.'),
      chart: () => drawn,
      plan: () => planGraph(result.Plan),
    };
    const switchView = chosen => {
      this.#view = chosen;
      this.#showResult(answer, result);
      this.element.querySelector('[aria-pressed="true"]').focus();
    };
    fill(this.element,
      element('div.row', {}, choice(views, view, switchView), answer.Results.length > 1 && this.#picker(answer, result),
        element('span.muted.grow', {role: 'status'}, `${summary(result)} · ${duration(answer.Elapsed)}`),
        result.Columns && element('button.quiet', {onclick: () => downloadCSV(result)}, result.HasMore ? 'Download these rows' : 'Download CSV')),
      answer.Notices && element('div.notices', {}, ...answer.Notices.map(notice => element('p', {}, `${notice.Message} ${notice.Hint}`))),
      element('div.view', {}, draw[view]()));
  }

  /**
   * @param {import('./api.js').Answer} answer
   * @param {import('./api.js').Result} shown
   */
  #picker(answer, shown) {
    const onchange = event => {
      this.#showResult(answer, answer.Results[event.target.selectedIndex]);
      this.element.querySelector('select').focus();
    };
    return element('select', {'aria-label': 'Statement', onchange},
      ...answer.Results.map(result => element('option', {selected: result === shown}, summary(result))));
  }
}

/** @param {import('./api.js').Result} result */
function summary(result) {
  if (!result.Columns) return result.Tag;
  const rows = count(result.Rows?.length ?? 0, 'row');
  return result.HasMore ? `The first ${rows}; there are more` : rows;
}

/**
 * Says what became of the statements before one that failed.
 * @param {import('./api.js').Answer} answer
 */
function undone(answer) {
  return element('div.row.muted', {}, `Before it ran: ${answer.Results.map(result => result.Tag).join(', ')}. ` +
    'The statements of one run are one transaction, so only what a COMMIT followed is kept.');
}
