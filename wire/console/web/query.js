import {Session} from './api.js';
import {choice, element, fill} from './dom.js';
import {Editor} from './editor.js';
import {previewQuery, quoteName} from './format.js';
import {History} from './history.js';
import {Results} from './results.js';
import {SchemaBrowser} from './schemas.js';

const demoQuery = `-- The demo shop's monthly revenue, by payment method. Change anything, and press Ctrl+Enter.
SELECT make_date(year, month, 1) AS month, payment, sum(price * quantity) AS revenue
FROM demo.transactions
WHERE NOT returned
GROUP BY 1, 2
ORDER BY 1, 2`;

/** The editor with its session, schema browser and results. */
export class QueryPage {
  #about;
  #session = new Session();
  #isRunning = false;
  #editor = new Editor();
  #results = new Results();
  #schemas = new SchemaBrowser((schema, table) => this.preview(schema, table), name => this.#editor.insert(quoteName(name, this.dialect)));
  #runButton = element('button.primary', {onclick: () => this.#isRunning ? this.#session.cancel() : this.#runChosen()});
  #sessionState = element('div.row.grow');

  /** @param {import('./api.js').About} about */
  constructor(about) {
    this.#about = about;
    this.history = new History(about.User, text => this.#editor.replace(text));
    const toolbar = element('div.toolbar.row', {}, this.#runButton, this.#sessionState,
      element('button.quiet', {popoverTargetElement: this.history.menu, title: 'Alt+↑ and Alt+↓ in the editor'}, 'History'), this.history.menu);
    this.element = element('div.query', {onkeydown: event => this.#pressKey(event)},
      this.#schemas.element, toolbar, this.#editor.element, this.#results.element);
    this.#showState();
    addEventListener('pagehide', () => this.#session.close());
    addEventListener('beforeunload', event => this.#session.state.Status !== 'I' && event.preventDefault());
  }

  get dialect() {
    return this.#session.state.Dialect;
  }

  /** Opens the session, and shows the demo's chart or else the text that was last run. */
  async start() {
    this.#editor.area.value = this.#about.IsDemo ? demoQuery : this.history.texts[0] ?? '';
    await this.#session.open().catch(error => this.#results.showError(error));
    this.#showState();
    if (this.#about.IsDemo) await this.#run(demoQuery, {view: 'chart'});
  }

  /** Follows each switch to this page. */
  enter() {
    this.#editor.area.focus();
    this.#schemas.refresh(this.dialect);
  }

  /**
   * Switches to this page with a text in the editor.
   * @param {string} text
   */
  edit(text) {
    location.hash = 'query';
    this.element.hidden = false;
    this.#editor.replace(text);
  }

  /**
   * Shows a table's first rows.
   * @param {string} schema
   * @param {string} table
   * @param {?import('./api.js').Problem[]} [notices] Remarks to show with them.
   */
  preview(schema, table, notices) {
    const text = previewQuery(schema, table, this.dialect);
    this.edit(text);
    return this.#run(text, {view: 'table', notices});
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    const direction = event.altKey && {ArrowUp: 1, ArrowDown: -1}[event.key];
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) this.#runChosen();
    else if (event.key === 'Escape' && this.#isRunning && !this.history.menu.matches(':popover-open')) this.#session.cancel();
    else if (direction) this.history.step(direction, this.#editor.area.value);
    else return;
    event.preventDefault();
  }

  async #runChosen() {
    const {text, start} = this.#editor.chosen();
    const answer = text.trim() && await this.#run(text, {start});
    if (answer && !answer.HasSecret) this.history.add(text);
  }

  /**
   * @param {string} text
   * @param {{start?: number, view?: string, isSilent?: boolean, notices?: ?import('./api.js').Problem[]}} options
   *   Start is the text's offset in the editor.
   * @returns {Promise<import('./api.js').Answer | undefined>}
   */
  async #run(text, {start = 0, view, isSilent, notices}) {
    if (this.#isRunning) return;
    this.#isRunning = true;
    this.#showState();
    const answer = await this.#session.send('run', text, share => this.#isRunning && !isSilent && this.#results.showProgress(share))
      .catch(error => this.#results.showError(error));
    this.#isRunning = false;
    this.#showState();
    if (answer && (answer.Error || !isSilent)) {
      const isPlaced = answer.Error?.Offset >= 0 && this.#editor.area.value.startsWith(text, start);
      this.#results.show({...answer, Notices: notices ?? answer.Notices}, isPlaced ? this.#editor.pointAt(start + answer.Error.Offset) : '', view);
    }
    this.#schemas.refresh(this.dialect);
    return answer;
  }

  #showState() {
    const {Status} = this.#session.state;
    this.#editor.dialect = this.dialect;
    this.#editor.paint();
    this.element.ariaBusy = this.#isRunning;
    fill(this.#runButton, this.#isRunning ? 'Cancel ' : 'Run ', element('kbd', {}, this.#isRunning ? 'Esc' : 'Ctrl+Enter'));
    fill(this.#sessionState,
      choice({postgres: 'PostgreSQL', spark: 'Spark'}, this.dialect, dialect => {
        this.#editor.area.focus();
        this.#run(`SET dialect = ${dialect}`, {isSilent: true});
      }),
      Status === 'T' && element('span.badge.running', {}, 'In a transaction'),
      Status === 'E' && element('span.badge.error', {}, 'The transaction has failed: run ROLLBACK'));
  }
}
