// Sorts and filters a sweep's long tables.

const collator = new Intl.Collator("en", { numeric: true });

function sortBy(heading, body) {
  const isNumeric = heading.classList.contains("n");
  const wasSorted = heading.getAttribute("aria-sort");
  const ascends = wasSorted ? wasSorted === "descending" : !isNumeric;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");

  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: isNumeric ? cell.dataset.value : cell.textContent };
  });
  const compare = isNumeric ? (a, b) => a - b : collator.compare;
  // Empty cells come last in either direction.
  keyed.sort((a, b) => !a.key - !b.key || (ascends ? 1 : -1) * compare(a.key, b.key));
  refill(
    body,
    keyed.map(({ row }) => row),
  );
}

function filterBy(text, body) {
  const words = text.toLowerCase().split(/\s+/);
  const rows = [...body.rows];
  for (const row of rows) {
    const held = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => held.includes(word));
  }
  return text ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
}

for (const listing of document.querySelectorAll(".listing")) {
  const body = find("tbody", listing);
  for (const heading of listing.querySelectorAll("thead th")) {
    refill(heading, element("button", { onclick: () => sortBy(heading, body) }, heading.textContent));
  }
  find("input", listing).addEventListener("input", ({ target }) => {
    find("output", listing).value = filterBy(target.value, body);
  });
}
