import {element, empty, fill} from './dom.js';

const remembered = 100, longestText = 20_000;

/** The texts that a user has run in this browser, the newest first. */
export class History {
  #key;
  /** The index of the text that was last recalled, or -1 for what was typed before that. */
  #position = -1;
  #typed = '';

  /**
   * @param {string} user
   * @param {(text: string) => void} recall
   */
  constructor(user, recall) {
    this.#key = `history of ${user}`;
    this.recall = recall;
    this.menu = element('div.card.history', {popover: 'auto', onbeforetoggle: () => this.#fillMenu()});
  }

  /** @returns {string[]} */
  get texts() {
    return JSON.parse(localStorage.getItem(this.#key) ?? '[]');
  }

  /** @param {string} text */
  add(text) {
    if (text.length > longestText) return;
    localStorage.setItem(this.#key, JSON.stringify([text, ...this.texts.filter(other => other !== text)].slice(0, remembered)));
    this.#position = -1;
  }

  clear() {
    localStorage.removeItem(this.#key);
  }

  /**
   * Recalls an older or a newer text.
   * @param {1 | -1} direction
   * @param {string} present What the editor holds.
   */
  step(direction, present) {
    if (this.texts[this.#position] !== present) {
      this.#typed = present;
      this.#position = this.texts[0] === present ? 0 : -1;
    }
    this.#position = Math.max(-1, Math.min(this.#position + direction, this.texts.length - 1));
    this.recall(this.texts[this.#position] ?? this.#typed);
  }

  #fillMenu() {
    const items = this.texts.map(text => element('button.clip', {title: text, onclick: () => {
      this.menu.hidePopover();
      this.recall(text);
    }}, text));
    fill(this.menu, ...items, items.length === 0 && empty('Nothing has been run yet', 'Alt+↑ and Alt+↓ step through what you run.'));
  }
}
