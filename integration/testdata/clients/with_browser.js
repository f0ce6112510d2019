// Uses the console as a person would. Arguments: its URL, the password, Chromium's path, and perhaps a folder for screenshots.
import assert from 'node:assert/strict';
import {readFile} from 'node:fs/promises';
import {chromium} from 'playwright-core';

const [url, password, executablePath, screenshots] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath, chromiumSandbox: process.getuid() !== 0,
  args: ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});
const page = await browser.newPage({viewport: {width: 1200, height: 720}});
page.setDefaultTimeout(120_000);
const faults = [];
page.on('pageerror', error => faults.push(error));
page.on('console', message => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
page.on('request', request => request.url().startsWith(url) || faults.push(`a request to ${request.url()}`));

const editor = page.getByLabel('SQL', {exact: true});
const see = (text, within = page) => within.getByText(text).filter({visible: true}).first().waitFor();
const press = name => page.getByRole('button', {name, exact: true}).click();
const visit = name => page.getByRole('link', {name}).click();
const cells = () => page.locator('.grid td').allTextContents();
const shoot = name => screenshots && page.screenshot({path: `${screenshots}/${name}.png`});
const idle = () => page.locator('.query[aria-busy="false"]').waitFor();

async function start(sql) {
  await idle();
  await editor.fill(sql);
  await editor.press('Control+Enter');
}

async function run(sql) {
  await start(sql);
  await idle();
}

const markup = '<img src=x onerror=alert(1)>';
const awkwardName = `a"b\`c'; pg_class \\ ${markup}`;

const steps = {
  async 'a wrong password is refused, and the demo opens on a chart'() {
    await page.goto(url);
    await page.getByLabel('Password').fill('wrong');
    await press('Log in');
    await see('The user or the password is wrong.');
    await shoot('login');
    await page.getByLabel('Password').fill(password);
    await press('Log in');
    await page.locator('.chart path').first().waitFor({state: 'attached'});
    assert.equal(new URL(page.url()).hash, '');
    await see('purchased_at');
    await shoot('console');
    await page.locator('.chart svg').hover({position: {x: 57, y: 50}});
    await see('2024-01-01', page.locator('.legend'));
  },

  async 'numbers keep every digit, and text stays text'() {
    await press('Table');
    await run(`SELECT 9223372036854775807, 1234567890123456789012345678.0123456789, NULL, '', '${markup}' AS "${markup}"`);
    assert.deepEqual(await cells(), ['9223372036854775807', '1234567890123456789012345678.0123456789', 'NULL', '', markup]);
    const [download] = await Promise.all([page.waitForEvent('download'), press('Download CSV')]);
    assert.equal((await readFile(await download.path(), 'utf8')).split('\n')[1], `9223372036854775807,1234567890123456789012345678.0123456789,,"",${markup}`);
  },

  async 'an error is shown at its place'() {
    await run(`SELECT '😀é',\n  '😀', prise\nFROM demo.transactions`);
    assert.equal(await page.locator('.mistake').textContent(), 'prise');
    await see('Line 2, column 8');
    await see('Did you mean "price"?');
    await shoot('error');
  },

  async 'the dialect switches, and the history recalls'() {
    await run('SELECT 7 / 2');
    assert.deepEqual(await cells(), ['3']);
    await press('Spark');
    await run('SELECT 7 / 2 AS half');
    assert.deepEqual(await cells(), ['3.5']);
    await editor.press('Alt+ArrowUp');
    assert.equal(await editor.inputValue(), 'SELECT 7 / 2');
    await run(`CREATE USER reader PASSWORD 'hunter2'`);
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /hunter2/);
  },

  async 'a large result is cut short'() {
    await run('SELECT * FROM range(1000000000000)');
    await see('The first 10,000 rows');
  },

  async 'the plan is drawn with its rows'() {
    await run('SELECT u.plan, sum(t.price) AS spent, count(*) AS orders\nFROM demo.transactions t JOIN demo.users u USING (user_id)\nGROUP BY 1 ORDER BY 2 DESC');
    await press('Chart');
    await page.locator('.chart rect').first().waitFor();
    await shoot('bars');
    await press('Plan');
    await see('1,000,000 rows', page.locator('.operator', {hasText: 'transactions'}));
    await page.locator('.view').evaluate(view => view.scrollTo(0, view.scrollHeight));
    await shoot('plan');
    await press('Table');
  },

  async 'a query is cancelled from the editor, and from the list'() {
    await start('SELECT pg_sleep(600)');
    await see('% read');
    await editor.press('Escape');
    await see('canceling statement');
    await start('SELECT count(*) FROM range(100000000000000) WHERE id % 7 = 3');
    await visit('Activity');
    await page.locator('.page progress').waitFor();
    await see('CREATE USER reader PASSWORD <hidden>');
    await shoot('activity');
    await press('Cancel');
    await see('Nothing is running.');
    await page.getByRole('button', {name: 'SELECT u.plan'}).click();
    await page.locator('dialog .operator').first().waitFor();
    await shoot('statement');
    await press('Close');
    await visit('Query');
    await see('canceling statement');
  },

  async 'an upload that Windows saved loads once its encoding is chosen'() {
    await press('Upload a file');
    await page.getByLabel('File').setInputFiles({name: 'towns.csv', mimeType: 'text/csv', buffer: Buffer.from('id,town\n1,M\xe1laga\n2,Oslo\n3\n', 'latin1')});
    await press('Create the table');
    await see('file "towns.csv", line 2');
    await shoot('refused-upload');
    await page.getByLabel('Encoding').selectOption('windows-1252');
    await page.getByLabel('Bad rows').selectOption('DROPMALFORMED');
    await press('Create the table');
    await see('Málaga');
    assert.deepEqual(await cells(), ['1', 'Málaga', '2', 'Oslo']);
  },

  async 'an upload makes a table, whatever the names'() {
    await press('Upload a file');
    await page.getByLabel('File').setInputFiles({name: `it's ${markup}.CSV`, mimeType: 'text/csv', buffer: Buffer.from(`id;${markup}\n1;Åse\n2;"a;b"\n`)});
    await page.getByLabel('Table', {exact: true}).fill(awkwardName);
    await shoot('upload');
    await press('Create the table');
    await see('Åse');
    assert.deepEqual(await cells(), ['1', 'Åse', '2', 'a;b']);
    await press('PostgreSQL');
    await run('SELECT 1');
    await page.getByRole('button', {name: `Preview ${awkwardName}`}).click();
    await see('Åse');
    await run('SELECT * FROM demo.transactions LIMIT 50');
    await press('Switch between light and dark');
    await shoot('dark');
  },

  async 'tables show their partitions and files'() {
    await visit('Tables');
    await see(awkwardName, page.locator('.page'));
    await shoot('tables');
    await press('demo.transactions');
    await page.getByText('year=2024/month=1', {exact: true}).click();
    await see('.parquet');
    await shoot('files');
    await press('Close');
    await shoot('table');
    assert.equal(await page.locator('img').count(), 0);
  },

  async 'streams show their state and lag'() {
    await visit('Streams');
    await see('There are no streams');
    await visit('Query');
    await run(`CREATE TABLE readings (value text); CREATE STREAMING TABLE copies AS SELECT * FROM STREAM readings;
      CREATE STREAMING TABLE numbers AS SELECT value::int FROM STREAM readings`);
    await run(`INSERT INTO readings VALUES ('1'), ('${markup}')`);
    await visit('Streams');
    await see('failed', page.locator('.page tr', {hasText: markup}));
    await see(/^2$/, page.locator('.page tr', {hasText: 'copies'}));
    await shoot('streams');
  },

  async 'logging out ends it'() {
    await press('Log out');
    await page.getByLabel('Password').waitFor();
    assert.deepEqual(await page.evaluate(() => Object.keys(localStorage).filter(key => key.startsWith('history'))), []);
  },
};

try {
  for (const [name, step] of Object.entries(steps)) {
    console.log(name);
    await step();
    assert.deepEqual(faults, []);
  }
} catch (error) {
  console.log(faults, await page.locator('body').innerText());
  throw error;
} finally {
  await browser.close();
}
