const byId = (id) => document.getElementById(id);
const [draft, report, status, undo, model] = ["draft", "report", "status", "undo", "model"].map(byId);

const earlier = []; // the drafts that Undo brings back
let shown = null; // the answer that the report shows, while it fits the draft
let latest = 0; // counts requests and edits, so that a late answer is dropped

function say(message, failed = false) {
  status.textContent = message;
  status.classList.toggle("failed", failed);
}

async function post(route, body, type) {
  const response = await fetch(route, { method: "POST", body, headers: { "Content-Type": type } })
    .catch(() => { throw new Error("The server does not answer."); });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(`Could not do that: ${answer.error}`);
  return answer;
}

function markStale() {
  shown = null;
  report.classList.toggle("stale", Boolean(report.querySelector("article")));
  for (const button of report.querySelectorAll("[data-move]")) button.disabled = true;
  return ++latest;
}

async function explain(done = "") {
  const request = markStale();
  say("Reading…");
  try {
    const record = { id: "Report", text: draft.value, model: model.value || null };
    const answer = await post("page/report", JSON.stringify(record), "application/json");
    if (request !== latest) return;
    shown = answer;
    report.innerHTML = answer.html; // the server has escaped the writer's text
    report.classList.remove("stale");
    say(`${done} ${answer.score === null ? "No score." : `The score is ${answer.score.toFixed(2)}.`}`);
    report.querySelector("h2").focus({ preventScroll: true });
    const { top } = report.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) report.scrollIntoView();
  } catch (error) {
    if (request === latest) say(error.message, true);
  }
}

function replaceDraft(text, done) {
  if (draft.value) earlier.push(draft.value);
  undo.disabled = !earlier.length;
  draft.value = text;
  return explain(done);
}

async function open(file) {
  if (!file) return;
  say(`Opening ${file.name}…`);
  try {
    const kind = encodeURIComponent(file.name.split(".").pop());
    const answer = await post(`page/read?kind=${kind}`, file, "application/octet-stream");
    await replaceDraft(answer.text, [`Opened ${file.name}`, ...answer.warnings].join("; ") + ".");
  } catch (error) {
    say(error.message, true);
  }
}

async function copy() {
  try {
    await navigator.clipboard.writeText(draft.value);
    say("Copied the draft.");
  } catch { // browsers offer the clipboard only on localhost and over HTTPS
    draft.select();
    say(document.execCommand("copy") ? "Copied the draft." : "The draft is selected: copy it now.");
  }
}

byId("explain").addEventListener("click", () => explain());
byId("copy").addEventListener("click", copy);
byId("open").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async ({ target }) => {
  await open(target.files[0]);
  target.value = "";
});
byId("example").addEventListener("click", () => replaceDraft(byId("example-text").content.textContent));
model.addEventListener("change", () => draft.value && explain());
undo.addEventListener("click", () => {
  draft.value = earlier.pop();
  undo.disabled = !earlier.length;
  explain("Undone.");
});
report.addEventListener("click", ({ target }) => {
  if (shown && target.dataset.move) replaceDraft(shown.drafts[target.dataset.move], "Moved.");
});
draft.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) explain();
});
draft.addEventListener("input", () => {
  earlier.length = 0; // going back now would throw the writer's typing away
  undo.disabled = true;
  markStale();
  say(report.querySelector("article") ? "The draft has changed. Explain it again." : "");
});

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") open(event.dataTransfer.files[0]);
  });
}

const { models } = await (await fetch("health")).json();
model.append(...models.map((name) => new Option(name)));
model.hidden = models.length < 2;
