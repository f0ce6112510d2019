import {call} from './api.js';
import {element, fill, problem} from './dom.js';

/** The most tables that a schema shows at once. The filter finds the others. */
const shownTables = 300;

/** The tree of schemas, tables and columns beside the editor. */
export class SchemaBrowser {
  /** @type {import('./api.js').Schema[]} */
  #schemas = [];
  /** Whether each branch that the user has touched is open, by a schema's name or a table's ID. */
  #opened = new Map();
  #filter = element('input', {type: 'search', placeholder: 'Find a table or column', 'aria-label': 'Find a table or column', oninput: () => this.#draw()});
  #tree = element('div');
  element = element('aside', {}, this.#filter, this.#tree);

  /**
   * @param {(schema: string, table: string) => void} preview
   * @param {(column: string) => void} insert
   */
  constructor(preview, insert) {
    this.preview = preview;
    this.insert = insert;
  }

  /** @param {string} dialect It spells the types. */
  async refresh(dialect) {
    try {
      const schemas = await call('GET', `schemas?dialect=${dialect}`) ?? [];
      if (JSON.stringify(schemas) === JSON.stringify(this.#schemas)) return;
      this.#schemas = schemas;
      this.#draw();
    } catch (error) {
      this.#schemas = [];
      fill(this.#tree, problem(error));
    }
  }

  #draw() {
    const wanted = this.#filter.value.trim().toLowerCase();
    const matches = ({Name}) => Name.toLowerCase().includes(wanted);
    const areFew = this.#schemas.flatMap(schema => schema.Relations ?? []).length <= 3;
    fill(this.#tree, ...this.#schemas.map(schema => {
      const found = (schema.Relations ?? []).filter(relation => matches(relation) || relation.Columns?.some(matches));
      if (wanted && found.length === 0) return null;
      return this.#branch(schema.Name, true, [element('span.clip', {}, schema.Name)], () => [
        ...found.slice(0, shownTables).map(relation => this.#table(schema, relation, areFew || !matches(relation))),
        found.length === 0 && element('p.muted', {}, 'No tables yet'),
        found.length > shownTables && element('p.muted', {}, `and ${found.length - shownTables} more`),
      ]);
    }));
  }

  /**
   * @param {import('./api.js').Schema} schema
   * @param {import('./api.js').Relation} relation
   * @param {boolean} startsOpen
   */
  #table(schema, relation, startsOpen) {
    const heading = [
      element('span.clip.grow', {title: relation.Comment || relation.Name}, relation.Name),
      element('button', {'aria-label': `Preview ${relation.Name}`, onclick: () => this.preview(schema.Name, relation.Name)}, 'Preview'),
    ];
    return this.#branch(relation.ID, startsOpen, heading, () => (relation.Columns ?? []).map(column =>
      element('button.column', {title: `${column.Name} ${column.Type}`, onclick: () => this.insert(column.Name)},
        element('span.clip.grow', {}, column.Name), element('span.clip.muted', {}, column.Type))));
  }

  /**
   * Makes a branch whose children are made when it opens.
   * @param {string | number} key
   * @param {boolean} startsOpen
   * @param {Node[]} heading
   * @param {() => import('./dom.js').Child[]} children
   */
  #branch(key, startsOpen, heading, children) {
    const body = element('div');
    const branch = element('details', {open: this.#opened.get(key) ?? startsOpen, ontoggle: () => branch.open && fill(body, ...children())},
      element('summary', {onclick: event => event.target.closest('button') || this.#opened.set(key, !branch.open)}, ...heading), body);
    return branch;
  }
}
