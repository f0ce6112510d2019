// Lists the statements that are running and those that have run, from every client.

import {call} from './api.js';
import {element, empty, facts, keepFresh, listing, openDialog, problem} from './dom.js';
import {count, duration, size} from './format.js';
import {planGraph} from './plan.js';

/** @typedef {import('./api.js').Statement} Statement */

/** @param {import('./query.js').QueryPage} query */
export function activityPage(query) {
  const page = element('div.page');
  keepFresh(page, () => call('GET', 'statements'), (/** @type {?Statement[]} */ statements) => {
    const {running, finished} = Object.groupBy(statements ?? [], ({Outcome}) => Outcome === 'running' ? 'running' : 'finished');
    const text = statement => element('button.link.clip', {name: `show ${statement.ID}`, onclick: () => showDetails(statement.ID, query)},
      element('code', {}, statement.Text));
    return [
      element('h1', {}, 'Running'),
      running ? listing({Started: '', User: '', Statement: 'wide', Progress: '', Time: 'number', '': ''}, running.map(statement => [
        started(statement), sender(statement), text(statement), progress(statement), duration(statement.Elapsed), cancelButton(statement),
      ])) : element('p.muted', {}, 'Nothing is running.'),
      element('h1', {}, 'Recent'),
      finished ? listing({Started: '', User: '', Statement: 'wide', Outcome: '', Rows: 'number', Scanned: 'number', Time: 'number'}, finished.map(statement => [
        started(statement), sender(statement), text(statement), outcome(statement), count(statement.Rows), size(statement.Scanned), duration(statement.Elapsed),
      ])) : empty('Nothing has run yet', 'Statements from psql, JDBC and every other client show here too.'),
    ];
  });
  return page;
}

/** @type {(statement: Statement) => HTMLElement} */
const started = ({Started}) => element('span.muted', {title: new Date(Started).toLocaleString()}, new Date(Started).toLocaleTimeString());

/** @type {(statement: Statement) => HTMLElement} */
const sender = ({User, Application}) => element('span', {}, User, ' ', element('small.muted', {}, Application.slice(0, 30)));

/** @type {(statement: Statement) => HTMLElement} */
const outcome = ({Outcome, Error}) => element(`span.badge.${Outcome}`, {title: Error}, Outcome);

/** @type {(statement: Statement) => HTMLElement} */
const progress = ({Progress}) => element('span', {}, element('progress', {value: Progress}), ` ${Math.floor(Progress * 100)}%`);

/** @param {Statement} statement */
function cancelButton({ID}) {
  const onclick = () => call('POST', `statements/${ID}/cancel`).catch(error => openDialog('', problem(error)));
  return element('button', {name: `cancel ${ID}`, onclick}, 'Cancel');
}

/**
 * @param {number} id
 * @param {import('./query.js').QueryPage} query
 */
function showDetails(id, query) {
  const body = element('div'), dialog = openDialog('large', body);
  const edit = text => {
    dialog.close();
    query.edit(text);
  };
  keepFresh(body, () => call('GET', `statements/${id}`), (/** @type {Statement} */ statement) => [
    element('div.row', {}, element('h1', {}, `Statement ${id}`), outcome(statement), element('span.grow'),
      statement.Outcome === 'running' && cancelButton(statement),
      element('button', {name: 'edit', onclick: () => edit(statement.Text)}, 'Open in the editor'),
      element('button', {name: 'close', onclick: () => dialog.close()}, 'Close')),
    element('pre', {}, statement.Text),
    statement.State && problem({Message: statement.Error || 'Only its own user sees the message.', State: statement.State}),
    facts({
      User: statement.User, Time: duration(statement.Elapsed), Planning: statement.Planning > 0 && duration(statement.Planning),
      Rows: statement.Outcome === 'ok' && count(statement.Rows), Scanned: size(statement.Scanned), Skipped: size(statement.Skipped), Spilled: size(statement.Spilled),
    }),
    statement.Plan ? element('div.card', {}, planGraph(statement.Plan))
      : element('p.muted', {}, 'A plan is kept for a query from the console, or from a session that has run SET profile = on.'),
  ]);
}
