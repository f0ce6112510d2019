import {element, fill} from './dom.js';
import {highlight} from './highlight.js';

/** A text area that colours SQL. Being a plain one, it keeps the browser's own undo, selection and input methods. */
export class Editor {
  dialect = 'postgres';
  #colours = element('pre', {'aria-hidden': true});
  /** @type {HTMLTextAreaElement} */
  area = element('textarea', {
    'aria-label': 'SQL', spellcheck: false, autocapitalize: 'none', placeholder: 'Write SQL, or drop a file here to make a table of it',
    oninput: () => this.paint(), onkeydown: event => this.#keepIndentation(event),
  });
  element = element('div.editor', {}, element('div', {}, this.#colours, this.area));

  /** @param {number} [mistake] The offset of a token to underline. */
  paint(mistake = -1) {
    fill(this.#colours, highlight(this.area.value, this.dialect, mistake));
  }

  /**
   * Puts text in place of the selection. Unlike setting the value, this can be undone.
   * @param {string} text
   */
  insert(text) {
    this.area.focus();
    document.execCommand('insertText', false, text);
  }

  /** @param {string} text */
  replace(text) {
    this.area.select();
    this.insert(text);
  }

  /** Returns the selected text or else all of it, with the offset at which that starts. */
  chosen() {
    const {value, selectionStart, selectionEnd} = this.area;
    return selectionStart < selectionEnd ? {text: value.slice(selectionStart, selectionEnd), start: selectionStart} : {text: value, start: 0};
  }

  /**
   * Underlines a mistake and moves the caret to it.
   * @param {number} offset
   * @returns {string} Its line and column.
   */
  pointAt(offset) {
    this.paint(offset);
    this.area.setSelectionRange(offset, offset);
    this.#colours.querySelector('.mistake')?.scrollIntoView({block: 'nearest'});
    const lines = this.area.value.slice(0, offset).split('\n');
    return `Line ${lines.length}, column ${[...lines.at(-1)].length + 1}`;
  }

  /** @param {KeyboardEvent} event */
  #keepIndentation(event) {
    if (event.key !== 'Enter' || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    const before = this.area.value.slice(0, this.area.selectionStart);
    this.insert('\n' + before.slice(before.lastIndexOf('\n') + 1).match(/^[ \t]*/)[0]);
  }
}
