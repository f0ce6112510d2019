// Starts the console, and switches between its pages.

import {activityPage} from './activity.js';
import {call, takeKey} from './api.js';
import {QueryPage} from './query.js';
import {streamsPage} from './streams.js';
import {tablePage, tablesPage} from './tables.js';
import {acceptUploads} from './upload.js';

const root = document.documentElement;
root.dataset.theme = localStorage.getItem('theme') ?? '';
takeKey();

/** @type {import('./api.js').About} */
const about = await call('GET', 'about');
const query = new QueryPage(about);
document.querySelector('main').append(query.element);

/** @type {?HTMLElement} The query page is only hidden, so that it keeps its text and its results. */
let otherPage;

function showPage() {
  const [name, id] = location.hash.slice(1).split('/');
  const pages = new Map([
    ['activity', () => activityPage(query)],
    ['tables', () => id ? tablePage(Number(id), query) : tablesPage()],
    ['streams', streamsPage],
  ]);
  otherPage?.remove();
  otherPage = pages.get(name)?.();
  query.element.hidden = Boolean(otherPage);
  if (otherPage) query.element.after(otherPage);
  else query.enter();
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.hash === `#${otherPage ? name : 'query'}` ? 'page' : null;
  }
}

document.querySelector('#user').textContent = about.User;
document.querySelector('#theme').addEventListener('click', () => {
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  localStorage.setItem('theme', root.dataset.theme);
});
document.querySelector('#logout').addEventListener('click', async () => {
  query.history.clear();
  await call('POST', 'logout');
  location.replace('/');
});
acceptUploads(document.querySelector('#upload'), about, query);
addEventListener('hashchange', showPage);
showPage();
await query.start();
