// Texts in and out: opening, dropping, saving and copying.

import { say } from "./elements.js";
import { keepOriginal, original } from "./originals.js";
import { ask, post } from "./requests.js";

const MOST_BYTES = Number(document.body.dataset.mostBytes);
const MOST_NAMED = 3;
const ENDING = /(\.[^.]*)?$/;
const BOM = "\ufeff";

/** Opens the first file in the editor. One that cannot be read, or is empty, changes nothing. */
export async function open(editor, [file, ...others], { keepsOriginal }) {
  if (!file) return;
  say(`Opening ${file.name}…`);
  const { bytes, ...answer } = await read(file);
  const rest = others.length ? ` The page takes one file at a time, so it left out ${named(others)}.` : "";
  if (answer.error) return say(`${answer.error} Nothing was changed.${rest}`, { failed: true });
  const back = editor.isBlank ? "" : " Undo brings back the text before it.";
  const bom = answer.text.startsWith(BOM) ? BOM : "";
  const kept = answer.is_word && keepsOriginal ? await keepOriginal(bytes) : null;
  editor.replace(answer.text.slice(bom.length), {
    name: file.name.replace(/\.(gz|zst|xz|bz2)$/i, ""), // it is saved unpacked
    markup: answer.markup,
    isConverted: answer.is_converted,
    original: kept,
    newline: answer.text.match(/\r\n?|\n/)?.[0],
    bom,
  });
  say([`Opened ${file.name}.`, ...answer.warnings].join(" ") + rest + back);
}

function named(files) {
  if (files.length > MOST_NAMED) return `the other ${files.length}`;
  return new Intl.ListFormat("en").format(files.map(({ name }) => name));
}

async function read(file) {
  if (file.size > MOST_BYTES) return { error: `${file.name} is too large: the limit is ${MOST_BYTES / 1e6} MB.` };
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return { error: `${file.name} is a folder, or cannot be read.` };
  return { bytes, ...await post(`page/open?name=${encodeURIComponent(file.name)}`, bytes) };
}

/** Calls `dropped(files, element)` for files that are dropped anywhere on the page. */
export function onDrop(dropped) {
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", name === "dragover");
      if (name === "drop") dropped([...event.dataTransfer.files], event.target);
    });
  }
}

/** Downloads the text under its file's name, with its file's line ends. */
export function save({ text, isBlank, origin: { name = "draft.md", newline = "\n", bom = "", isConverted } }) {
  if (isBlank) return say("There is nothing to save: the draft is empty.");
  const saved = isConverted ? name.replace(ENDING, ".md") : name;
  download(saved, bom, text.replaceAll("\n", newline));
  say(`Saved as ${saved}.`);
}

/** Downloads a copy of the Word file as it was opened, with its findings as comments. */
export async function saveWithComments({ origin, ignored }, settings) {
  const bytes = await original(origin.original);
  if (!bytes) return say(`This browser no longer has ${origin.name}. Open it again.`, { failed: true });
  const head = JSON.stringify({ ...settings, ignored });
  const answer = await ask("Commenting…", `page/comments?name=${encodeURIComponent(origin.name)}`, new Blob([head, "\n", bytes]));
  if (!answer) return;
  if (!answer.comments) return say(`${origin.name} has no findings, so it gets no comments.`);
  const saved = origin.name.replace(ENDING, (ending) => ` (reviewed)${ending || ".docx"}`);
  download(saved, Uint8Array.from(atob(answer.file), (byte) => byte.charCodeAt(0)));
  const comments = `${answer.comments} comment${answer.comments > 1 ? "s" : ""}`;
  say(`Saved as ${saved}: the file as you opened it, with ${comments}. Edits made here are not in it.`);
}

function download(name, ...parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export async function copy(editor) {
  try {
    await navigator.clipboard.writeText(editor.text);
    say("Copied the draft.");
  } catch { // browsers offer the clipboard only on localhost and over HTTPS
    editor.show({ from: 0, to: editor.text.length });
    editor.view.focus();
    say(document.execCommand("copy") ? "Copied the draft." : "The draft is selected: copy it now.");
  }
}
