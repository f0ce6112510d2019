// Builds the page. Text only ever becomes text nodes, and the content security policy forbids any other way.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Makes an element.
 * @param {string} selector A tag with any classes, as in "p.muted".
 * @param {Object<string, any>} [properties] A name with a dash is an attribute.
 * @param {...Child} children
 * @returns {any}
 */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes('-')) made.setAttribute(name, value);
    else made[name] = value;
  }
  return fill(made, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} T
 * @param {T} parent
 * @param {...Child} children
 * @returns {T}
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter(Boolean));
  return parent;
}

/**
 * Makes a row of buttons of which one is pressed.
 * @param {Object<string, string>} labels By value.
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function choice(labels, chosen, choose) {
  return element('div.choice', {}, ...Object.entries(labels).map(([value, label]) =>
    element('button', {'aria-pressed': value === chosen, onclick: () => choose(value)}, label)));
}

/**
 * Makes a table in a card.
 * @param {Object<string, string>} headings The class of each column, by its heading.
 * @param {Child[][]} rows
 */
export function listing(headings, rows) {
  const classes = Object.values(headings);
  return element('div.card', {}, element('table', {},
    element('thead', {}, element('tr', {}, ...Object.keys(headings).map((name, i) => element(`th.${classes[i]}`, {}, name)))),
    element('tbody', {}, ...rows.map(row => element('tr', {}, ...row.map((cell, i) => element(`td.${classes[i]}`, {}, cell)))))));
}

/**
 * Shows figures side by side, but for those that are empty.
 * @param {Object<string, string | false>} values By name.
 */
export function facts(values) {
  return element('dl.facts', {}, ...Object.entries(values).filter(([, value]) => value).map(([name, value]) =>
    element('div', {}, element('dt', {}, name), element('dd', {}, value))));
}

/**
 * Says why there is nothing to show.
 * @param {string} title
 * @param {string} advice
 */
export function empty(title, advice) {
  return element('div.empty', {}, element('strong', {}, title), element('p', {}, advice));
}

/**
 * Shows an error.
 * @param {Partial<import('./api.js').Problem>} error
 * @param {string} [place]
 */
export function problem(error, place) {
  return element('div.problem', {role: 'alert'}, element('strong', {}, error.Message ?? String(error)),
    error.Detail && element('p', {}, error.Detail), error.Hint && element('p', {}, error.Hint),
    error.State && element('small.muted', {}, [place, `SQLSTATE ${error.State}`].filter(Boolean).join(' · ')));
}

/**
 * Opens a dialog, which is removed when it closes.
 * @param {string} size A class.
 * @param {HTMLElement} content
 * @returns {HTMLDialogElement}
 */
export function openDialog(size, content) {
  const dialog = element(`dialog.${size}`, {onclose: () => dialog.remove()}, content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Shows what load gives, and does so again while the element is on a page that is seen.
 * @template T
 * @param {HTMLElement} target
 * @param {() => Promise<T>} load
 * @param {(loaded: T) => Child[]} draw It is called only when something has changed.
 */
export async function keepFresh(target, load, draw) {
  let shown;
  do {
    try {
      const loaded = document.hidden && shown ? JSON.parse(shown) : await load();
      const latest = JSON.stringify(loaded);
      if (latest !== shown && !target.matches(':active')) { // To replace a button that is being pressed would lose the click.
        shown = latest;
        redraw(target, draw(loaded));
      }
    } catch (error) {
      shown = undefined;
      fill(target, problem(error));
    }
    await new Promise(resolve => setTimeout(resolve, 1000));
  } while (target.isConnected);
}

/**
 * Fills an element, and gives the focus back to the control with the same name.
 * @param {HTMLElement} target
 * @param {Child[]} children
 */
function redraw(target, children) {
  const focused = target.contains(document.activeElement) && document.activeElement.name;
  fill(target, ...children);
  if (focused) target.querySelector(`[name="${CSS.escape(focused)}"]`)?.focus({preventScroll: true});
}
