const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a, b, direction) {
  const [x, y] = [a.dataset.value, b.dataset.value];
  if (x === undefined) return direction * collator.compare(a.firstChild.textContent, b.firstChild.textContent);
  if (x === "" || y === "") return (x === "") - (y === ""); // texts with no score stay last
  return direction * (x - y);
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  heading.querySelector("button").addEventListener("click", () => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const body = heading.closest("table").tBodies[0];
    const cell = (row) => row.cells[heading.cellIndex];
    const rows = [...body.rows].sort((a, b) => compare(cell(a), cell(b), direction));
    for (const row of rows) body.append(row);
  });
}
