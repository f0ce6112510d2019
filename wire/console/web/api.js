// Talks to the server. Durations are in nanoseconds, and a list may be null in place of empty.

/**
 * @typedef {{State: string, Message: string, Detail: string, Hint: string, Offset: number}} Problem
 * @typedef {{Name: string, Type: string, IsNumber: boolean, IsTemporal: boolean}} Column
 * @typedef {{Kind: string, Detail: string, Measured: ?{Rows: number, Time: number, Spilled: number}, Inputs: ?Operator[]}} Operator
 * @typedef {{Tag: string, Columns: ?Column[], Rows: ?(?string)[][], HasMore: boolean, Plan: ?Operator}} Result
 * @typedef {{ID: number, Dialect: string, Status: string}} SessionState
 * @typedef {{Results: ?Result[], Notices: ?Problem[], Error: ?Problem, Elapsed: number, Session: SessionState, HasSecret: boolean}} Answer
 * @typedef {{User: string, IsDemo: boolean, MaxUpload: number}} About
 * @typedef {{Name: string, MayCreate: boolean, Relations: ?Relation[]}} Schema
 * @typedef {{ID: number, Name: string, Owner: string, Comment: string, IsView: boolean, IsExternal: boolean, IsConnected: boolean,
 *   Format: string, Location: string, Columns: ?{Name: string, Type: string, IsPartition: boolean}[],
 *   Files: number, Rows: number, Bytes: number}} Relation
 * @typedef {{Path: string, Files: number, Rows: number, Bytes: number, Listed: {Name: string, Rows: number, Bytes: number}[]}} Partition
 * @typedef {{ID: number, User: string, Application: string, Text: string, Started: string, Outcome: string, State: string, Error: string,
 *   Elapsed: number, Planning: number, Rows: number, Scanned: number, Skipped: number, Spilled: number, Progress: number,
 *   Plan: ?Operator}} Statement
 */

/** The login page hands the key over in the address's fragment. */
export function takeKey() {
  if (location.hash.startsWith('#key=')) {
    localStorage.setItem('key', location.hash.slice('#key='.length));
    history.replaceState(null, '', '/');
  }
}

/**
 * Calls the API. It throws a Problem.
 * @param {string} method
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
export async function call(method, path, options = {}) {
  const headers = {'Emberhouse-Key': localStorage.getItem('key') ?? ''};
  const response = await fetch(`/api/${path}`, {method, headers, ...options}).catch(() => {
    throw {Message: 'The server did not answer.', Hint: 'If a statement was running, Activity shows what became of it.'};
  });
  if (response.status === 401) location.replace('/?login');
  const body = await response.json().catch(() => ({Message: `The server answered with status ${response.status}.`}));
  if (!response.ok) throw body;
  return body;
}

/** One session of the engine. It is opened when it is first used, and again after it has ended. */
export class Session {
  /** @type {SessionState} */
  state = {ID: 0, Dialect: 'postgres', Status: 'I'};

  /**
   * Runs a text, or makes a table of a file.
   * @param {string} action The end of the path.
   * @param {string | File} body
   * @param {(share: number) => void} showProgress
   * @returns {Promise<Answer>}
   */
  async send(action, body, showProgress) {
    await this.open();
    const path = `sessions/${this.state.ID}`;
    const poll = setInterval(() => call('GET', `${path}/progress`).then(showProgress, () => {}), 250);
    try {
      const answer = await call('POST', `${path}/${action}`, {body});
      this.state = answer.Session;
      return answer;
    } catch (error) {
      if (error.State === '08006') this.forget();
      throw error;
    } finally {
      clearInterval(poll);
    }
  }

  async open() {
    if (!this.state.ID) this.state = await call('POST', `sessions?database=${this.state.Dialect}`);
  }

  cancel() {
    call('POST', `sessions/${this.state.ID}/cancel`).catch(() => {}); // The statement's own request reports a failure.
  }

  close() {
    if (this.state.ID) call('DELETE', `sessions/${this.state.ID}`, {keepalive: true}).catch(() => {}); // The server ends idle sessions anyway.
    this.forget();
  }

  forget() {
    this.state = {ID: 0, Dialect: this.state.Dialect, Status: 'I'};
  }
}
