// Sorting, filtering and the week menu. Every page can be read without them.

const sortKey = (cell) => cell.dataset.value ?? cell.textContent.trim();

function compare(a, b, direction) {
  // Empty cells go last in either order.
  if (a === "" || b === "") return (a === "") - (b === "");
  const difference = Number(a) - Number(b);
  return direction * (Number.isNaN(difference) ? a.localeCompare(b) : difference);
}

for (const heading of document.querySelectorAll("th[data-first]")) {
  heading.addEventListener("click", () => {
    const reversed = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
    const order = reversed ?? heading.dataset.first;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);

    const body = heading.closest("table").tBodies[0];
    const key = (row) => sortKey(row.cells[heading.cellIndex]);
    body.append(...[...body.rows].sort((a, b) => compare(key(a), key(b), order === "ascending" ? 1 : -1)));
  });
}

const search = document.getElementById("search");
const conference = document.getElementById("conference");
const folded = (text) => text.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();

function filter() {
  const rows = [...document.querySelectorAll("#teams tbody tr")];
  for (const row of rows) {
    const isInConference = conference.value === "" || row.dataset.conference === conference.value;
    row.hidden = !(isInConference && folded(row.dataset.team).includes(folded(search.value)));
  }
  document.getElementById("none").hidden = rows.some((row) => !row.hidden);
}

if (search) {
  search.addEventListener("input", filter);
  conference.addEventListener("change", filter);
  // Going back restores the controls, but not what they did.
  window.addEventListener("pageshow", filter);
}

document.getElementById("week")?.addEventListener("change", (event) => {
  window.location.href = event.target.value;
});
