// Texts in and out: opening, dropping, saving and copying.

import { say } from "./elements.js";
import { post } from "./requests.js";

const MOST_BYTES = Number(document.body.dataset.mostBytes);
const MOST_NAMED = 3;
const BOM = "\ufeff";

/** Opens the first file in the editor. One that cannot be read, or is empty, changes nothing. */
export async function open(editor, [file, ...others]) {
  if (!file) return;
  say(`Opening ${file.name}…`);
  const answer = await read(file);
  const rest = others.length ? ` The page takes one file at a time, so it left out ${named(others)}.` : "";
  if (answer.error) return say(`${answer.error} Nothing was changed.${rest}`, { failed: true });
  const back = editor.isBlank ? "" : " Undo brings back the text before it.";
  const bom = answer.text.startsWith(BOM) ? BOM : "";
  editor.replace(answer.text.slice(bom.length), {
    name: file.name.replace(/\.(gz|zst|xz|bz2)$/i, ""), // it is saved unpacked
    markup: answer.markup,
    isProseOnly: answer.is_prose_only,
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
  return post(`page/open?name=${encodeURIComponent(file.name)}`, bytes);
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
export function save({ text, origin: { name = "draft.md", newline = "\n", bom = "", isProseOnly } }) {
  const href = URL.createObjectURL(new Blob([bom, text.replaceAll("\n", newline)], { type: "application/octet-stream" }));
  const download = isProseOnly ? `${name.replace(/\.[^.]*$/, "")}.md` : name;
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
  say(`Saved as ${download}.`);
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
