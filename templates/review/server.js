// Talking to the server. Requests that change the state go one at a time, in order.

/** @import { Action, Answer } from "./types.js" */
import { changed, lines, receive, state } from "./store.js";
import { say } from "./words.js";

const POLL_MILLISECONDS = 1000;

export const connection = { waiting: 0, lost: false, failure: "" };

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @type {Map<string, string>} The new ids of rows whose words this page changed. */
const renamed = new Map();

export class Refusal extends Error {
  stale = false;
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function request(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return body;
  const refusal = new Refusal(body?.error?.message ?? say("no_answer"));
  refusal.stale = Boolean(body?.error?.stale);
  throw refusal;
}

/**
 * @param {string} path
 * @param {object} fields
 * @returns {Promise<Answer>}
 */
function post(path, fields, keepalive = false) {
  const body = JSON.stringify({ since: state.revision, ...fields });
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body, keepalive });
}

/**
 * The id that a row has now, since an action may wait behind one that rewords its row.
 * @param {string} id
 */
export function currentId(id) {
  const seen = new Set();
  let current = id;
  while (!lines.has(current) && renamed.has(current) && !seen.has(current)) {
    seen.add(current);
    current = renamed.get(current) ?? current;
  }
  return current;
}

/** @param {Action} action */
function withCurrentIds(action) {
  const current = { ...action, rows: action.rows?.map(currentId) };
  if (action.row) current.row = currentId(action.row);
  if (action.after) current.after = currentId(action.after);
  return current;
}

/**
 * Run a request after all earlier ones, and show its answer. Resolves to its refusal, if any.
 * @param {() => Promise<Answer>} ask
 * @param {(answer: Answer) => void} [then] runs before the page is drawn
 * @returns {Promise<Refusal | null>}
 */
function inTurn(ask, then) {
  connection.waiting += 1;
  connection.failure = "";
  const turn = queue.then(async () => {
    try {
      const answer = await ask();
      receive(answer);
      then?.(answer);
      return null;
    } catch (error) {
      connection.failure = /** @type {Refusal} */ (error).message;
      return /** @type {Refusal} */ (error);
    } finally {
      connection.waiting -= 1;
      changed();
    }
  });
  queue = turn.catch(reportError);
  queueMicrotask(changed); // The request leaves first.
  return turn;
}

/**
 * @param {Action} action
 * @param {(answer: Answer) => void} [then]
 */
export function sendAction(action, then) {
  return inTurn(async () => {
    const current = withCurrentIds(action);
    const answer = await post("action", { action: current });
    const reworded = action.type === "reword" && current.row;
    if (reworded && answer.select?.length) renamed.set(reworded, answer.select[0]);
    return answer;
  }, then);
}

/**
 * Send an undo, a redo or the start of a job.
 * @param {string} path
 * @param {object} fields
 * @param {(answer: Answer) => void} [then]
 */
export function send(path, fields = {}, then = undefined) {
  return inTurn(() => post(path, fields), then);
}

/**
 * Send an action from a tab that is closing, and cannot wait for its turn.
 * @param {Action} action
 */
export function sendLast(action) {
  return post("action", { action: withCurrentIds(action) }, true).catch(() => null);
}

/** Ask for outside edits from now on. */
export function poll() {
  setTimeout(() => {
    queue = queue.then(refresh).catch(reportError).then(poll);
  }, POLL_MILLISECONDS);
}

async function refresh() {
  const since = encodeURIComponent(state.revision);
  const signal = AbortSignal.timeout(20 * POLL_MILLISECONDS);
  const answer = await request(`state?since=${since}`, { signal }).catch(() => null);
  const wasLost = connection.lost;
  const wasBroken = state.error;
  connection.lost = !answer;
  if (answer) receive(answer);
  if (wasBroken && !state.error) connection.failure = "";
  if (wasLost !== connection.lost || (answer && !answer.unchanged)) changed();
}

/** Wait for the actions that were sent so far. */
export function whenSaved() {
  return queue;
}
