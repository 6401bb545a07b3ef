// Talks to the server. One job runs at a time, shows its progress, and can be stopped.

import { byId, say } from "./elements.js";

const BUSY = "The server is busy. Try again in a moment.";
const NO_ANSWER = "The server does not answer. Your draft is safe here.";

const capitalised = (words) => words[0].toUpperCase() + words.slice(1);

let running = null;

export function stop() {
  running?.abort();
  running = null;
  byId("working").hidden = true;
}

/** The route's answer. It is null if the job was stopped, or failed, which the status line says. */
export async function ask(doing, route, body) {
  stop();
  const job = (running = new AbortController());
  byId("doing").textContent = doing;
  byId("progress").removeAttribute("value");
  byId("working").hidden = false;
  const answer = await post(route, body, job.signal);
  if (job !== running) return null;
  stop();
  if (answer.error) say(answer.error, { failed: true });
  return answer.error ? null : answer;
}

/** The server sends lines of JSON: any number of `{progress}`, then the answer or `{error}`. */
export async function post(route, body, signal) {
  try {
    const response = await fetch(route, { method: "POST", body, signal });
    if (response.status === 503) return { error: BUSY };
    for await (const line of lines(response.body)) {
      const answer = JSON.parse(line);
      if (answer.error && !/[.?!]["”]?$/.test(answer.error)) return { error: `${capitalised(answer.error)}.` };
      if (!answer.progress) return answer;
      const { doing, done, total } = answer.progress;
      byId("doing").textContent = `${capitalised(doing)}…`;
      byId("progress").value = done / total;
    }
  } catch { // stopped, cut off, or answered by a proxy's error page
  }
  return { error: NO_ANSWER };
}

async function* lines(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done;) {
    const whole = (rest + piece.value).split("\n");
    rest = whole.pop();
    yield* whole;
  }
  if (rest) yield rest;
}
