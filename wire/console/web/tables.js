// Lists the tables, and shows one with its columns, partitions and files.

import {call} from './api.js';
import {element, empty, facts, fill, keepFresh, listing, openDialog, problem} from './dom.js';
import {count, size} from './format.js';

/** @typedef {import('./api.js').Relation & {Schema: string}} Relation */

/**
 * @param {string} [dialect]
 * @returns {Promise<Relation[]>}
 */
async function allRelations(dialect = '') {
  const schemas = await call('GET', `schemas?dialect=${dialect}`) ?? [];
  return schemas.flatMap(schema => (schema.Relations ?? []).map(relation => ({...relation, Schema: schema.Name})));
}

/** @type {(relation: Relation) => boolean} */
const isManaged = relation => !relation.IsView && !relation.IsExternal;

/** @type {(relation: Relation) => string} */
const kindOf = relation => relation.IsView ? 'view' : `${relation.IsExternal ? 'external ' : ''}${relation.Format}`;

/** @type {(relation: Relation) => string} */
const partitionKeys = relation => (relation.Columns ?? []).filter(column => column.IsPartition).map(column => column.Name).join(', ');

export function tablesPage() {
  const page = element('div.page');
  const headings = {Name: 'wide', Kind: '', 'Partitioned by': '', Owner: '', Rows: 'number', Files: 'number', Size: 'number'};
  keepFresh(page, allRelations, relations => relations.length === 0
    ? [empty('There are no tables yet', 'Upload a file, or run CREATE TABLE.')]
    : [element('h1', {}, 'Tables'), listing(headings, relations.map(relation => [
      element('button.link.clip', {name: `open ${relation.ID}`, onclick: () => location.hash = `tables/${relation.ID}`},
        element('span.muted', {}, `${relation.Schema}.`), element('strong', {}, relation.Name)),
      element('span.badge', {}, kindOf(relation)), partitionKeys(relation), relation.Owner,
      ...isManaged(relation) ? [count(relation.Rows), count(relation.Files), size(relation.Bytes)] : ['', '', ''],
    ]))]);
  return page;
}

/**
 * @param {number} id
 * @param {import('./query.js').QueryPage} query
 */
export function tablePage(id, query) {
  const page = element('div.page');
  describe(id, query).then(parts => fill(page, ...parts), error => fill(page, problem(error)));
  return page;
}

/**
 * @param {number} id
 * @param {import('./query.js').QueryPage} query
 */
async function describe(id, query) {
  const relation = (await allRelations(query.dialect)).find(({ID}) => ID === id);
  if (!relation) return [empty('There is no such table', 'It may have been dropped.')];
  const hasFiles = !relation.IsView && !relation.IsConnected;
  const storage = hasFiles ? await call('GET', `tables/${id}`).catch(error => ({error})) : {};
  const keys = partitionKeys(relation), {Partitions} = storage;
  return [
    element('div.row', {}, element('h1', {}, `${relation.Schema}.${relation.Name}`), element('span.badge', {}, kindOf(relation)), element('span.grow'),
      element('button', {onclick: () => query.preview(relation.Schema, relation.Name)}, 'Preview rows')),
    relation.Comment && element('p.muted', {}, relation.Comment),
    facts({
      Rows: isManaged(relation) && count(relation.Rows), Size: Partitions && size(storage.Bytes), Files: Partitions && count(storage.Files),
      Partitions: Partitions && keys && count(storage.PartitionCount), Owner: relation.Owner, Location: relation.Location,
    }),
    storage.error && problem(storage.error),
    element('div.halves', {}, columnListing(relation),
      Partitions?.length > 0 && (keys ? partitionListing(Partitions, isManaged(relation)) : fileListing(Partitions[0], isManaged(relation)))),
    storage.PartitionCount > Partitions?.length && element('p.muted', {}, `These are the first ${count(Partitions.length, 'partition')}.`),
  ];
}

/** @param {Relation} relation */
function columnListing({Columns}) {
  return listing({Column: '', Type: 'wide.clip'}, (Columns ?? []).map(({Name, Type, IsPartition}) => [
    element('span', {}, Name, ' ', IsPartition && element('span.badge', {}, 'partition')), element('code.muted', {title: Type}, Type)]));
}

/**
 * @param {import('./api.js').Partition[]} partitions
 * @param {boolean} hasRows
 */
function partitionListing(partitions, hasRows) {
  const largest = Math.max(...partitions.map(partition => partition.Bytes));
  partitions.sort((a, b) => a.Path.localeCompare(b.Path, 'en', {numeric: true}));
  return listing({Partition: 'wide', Files: 'number', Rows: 'number', Size: 'number', '': ''}, partitions.map(partition => [
    element('button.link.clip', {onclick: () => showFiles(partition, hasRows)}, element('code', {}, partition.Path)),
    count(partition.Files), hasRows && count(partition.Rows), size(partition.Bytes), element('progress', {value: partition.Bytes / (largest || 1)}),
  ]));
}

/**
 * @param {import('./api.js').Partition} partition
 * @param {boolean} hasRows
 */
function showFiles(partition, hasRows) {
  const dialog = openDialog('large', element('div', {},
    element('div.row', {}, element('h1.grow', {}, partition.Path), element('button', {onclick: () => dialog.close()}, 'Close')),
    fileListing(partition, hasRows)));
}

/**
 * @param {import('./api.js').Partition} partition
 * @param {boolean} hasRows
 */
function fileListing({Listed, Files}, hasRows) {
  const rows = Listed.map(file => [element('code', {title: file.Name}, file.Name), hasRows && count(file.Rows), size(file.Bytes)]);
  if (Files > Listed.length) rows.push([`and ${count(Files - Listed.length)} more`, '', '']);
  return listing({File: 'wide.clip', Rows: 'number', Size: 'number'}, rows);
}
