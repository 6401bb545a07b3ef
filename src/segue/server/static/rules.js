// The choice of rules. Only departures from the defaults are kept, so that new rules come on.

import { byId } from "./elements.js";
import { store, stored } from "./keeping.js";

const KEY = "segue:rules";
const boxes = [...byId("rules").querySelectorAll("input")];
const kept = stored(KEY) ?? {};

for (const box of boxes) box.checked = kept[box.value] ?? box.defaultChecked;
byId("rules").addEventListener("change", () => {
  const changed = boxes.filter((box) => box.checked !== box.defaultChecked);
  store(KEY, Object.fromEntries(changed.map((box) => [box.value, box.checked])));
});

export const chosenRules = () => boxes.filter((box) => box.checked).map((box) => box.value);
