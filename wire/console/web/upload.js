// Makes a table of a file that is chosen or dropped on the page.

import {call, Session} from './api.js';
import {element, fill, openDialog, problem} from './dom.js';
import {size} from './format.js';

const encodings = {
  '': 'UTF-8', 'windows-1252': 'windows-1252 (Western)', 'windows-1250': 'windows-1250 (Central European)', 'windows-1251': 'windows-1251 (Cyrillic)',
  'utf-16le': 'UTF-16', shift_jis: 'Shift JIS', gb18030: 'GB 18030', big5: 'Big5', 'euc-kr': 'EUC-KR',
};
const modes = {'': 'Are an error', PERMISSIVE: 'Get NULLs (PERMISSIVE)', DROPMALFORMED: 'Are dropped (DROPMALFORMED)'};

/** @param {Object<string, string>} labels By value. */
function selectOf(labels) {
  return element('select', {}, ...Object.entries(labels).map(([value, label]) => element('option', {value}, label)));
}

/**
 * @param {HTMLElement} button
 * @param {import('./api.js').About} about
 * @param {import('./query.js').QueryPage} query
 */
export function acceptUploads(button, about, query) {
  const hasFiles = event => event.dataTransfer.types.includes('Files') && !document.querySelector('dialog');
  button.onclick = () => openUpload(about, query);
  addEventListener('dragover', event => hasFiles(event) && event.preventDefault());
  addEventListener('drop', event => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    openUpload(about, query, event.dataTransfer.files);
  });
}

/**
 * Suggests a name that needs no quotes.
 * @param {string} fileName
 */
function tableNameFor(fileName) {
  const stem = fileName.toLowerCase().replace(/(\.\w+)(\.gz|\.zst)?$/, '');
  return stem.replace(/[^\p{L}\d]+/gu, '_').replace(/^_|_$/g, '').replace(/^(?=\d|$)/, 't_');
}

/**
 * @param {import('./api.js').About} about
 * @param {import('./query.js').QueryPage} query
 * @param {FileList} [files]
 */
async function openUpload(about, query, files) {
  const table = element('input', {required: true, value: files ? tableNameFor(files[0].name) : ''});
  const file = element('input', {type: 'file', required: true, files, onchange: () => table.value = tableNameFor(file.files[0]?.name ?? '')});
  const schema = element('select', {required: true}), status = element('div'), submit = element('button.primary', {}, 'Create the table');
  const encoding = selectOf(encodings), mode = selectOf(modes);
  // A session of its own keeps the upload out of the editor's transaction. Closing it stops the upload.
  const session = new Session();
  const onsubmit = async event => {
    event.preventDefault();
    submit.disabled = true;
    try {
      const target = {schema: schema.value, table: table.value, encoding: encoding.value, mode: mode.value};
      const notices = await send(session, file.files[0], target, about.MaxUpload, status);
      dialog.close();
      await query.preview(schema.value, table.value, notices);
    } catch (error) {
      fill(status, problem(error));
    }
    submit.disabled = false;
  };
  const dialog = openDialog('', element('form', {onsubmit}, element('h1', {}, 'Make a table of a file'),
    element('p.muted', {}, `CSV, TSV, JSON, Parquet, ORC or Avro, up to ${size(about.MaxUpload)}. Columns and their types are found from the file.`),
    element('label', {}, 'File', file),
    element('div.pair', {}, element('label', {}, 'Schema', schema), element('label', {}, 'Table', table)),
    element('div.pair', {}, element('label', {}, 'Encoding of text', encoding), element('label', {}, 'Bad rows', mode)), status,
    element('div.row', {}, element('span.grow'), element('button', {type: 'button', onclick: () => dialog.close()}, 'Cancel'), submit)));
  dialog.addEventListener('close', () => session.close());
  await offerSchemas(schema).catch(error => fill(status, problem(error)));
}

/** @param {HTMLSelectElement} select */
async function offerSchemas(select) {
  const names = (await call('GET', 'schemas') ?? []).filter(schema => schema.MayCreate).map(schema => schema.Name);
  if (names.length === 0) throw {Message: 'You may not create a table in any schema.', Hint: 'Ask for GRANT CREATE ON SCHEMA.'};
  fill(select, ...names.map(name => element('option', {value: name, selected: name === 'public'}, name)));
}

/**
 * Sends a file, and throws a Problem unless that makes the table.
 * @param {Session} session
 * @param {File} file
 * @param {{schema: string, table: string, encoding: string, mode: string}} target
 * @param {number} limit
 * @param {HTMLElement} status
 * @returns {Promise<?import('./api.js').Problem[]>} What was assumed of the file.
 */
async function send(session, file, target, limit, status) {
  if (file.size > limit) throw {Message: `The file has ${size(file.size)}, and the limit is ${size(limit)}.`, Hint: 'Load it with sqlserver sql.'};
  const bar = element('progress', {value: 0});
  fill(status, element('div.row.muted', {}, bar, `Loading ${size(file.size)}…`));
  const answer = await session.send(`upload?${new URLSearchParams({...target, file: file.name})}`, file, share => bar.value = share);
  if (answer.Error) throw answer.Error;
  return answer.Notices;
}
