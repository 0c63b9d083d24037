// Search, filter and sort, all kept in the address so that a view can be shared. Every page can be read without them.

const table = document.getElementById("teams");
const [search, conference, sort] = ["search", "conference", "sort"].map((id) => document.getElementById(id));
const rows = [...(table?.tBodies[0].rows ?? [])];
const headings = [...(table?.querySelectorAll("th[data-first]") ?? [])];
const readView = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

// Each of these brings a part of the page into line with the address.
const VIEWERS = [];

// A conference's whole name means its members. Anything else means each team that has it in a name.
function matcher(typed) {
  const key = searchKey(typed);
  if (!key) return () => true;
  const isWhole = (entry) => entry.names.includes(key);
  const wanted = NAMES.conferences.find(isWhole);
  if (wanted && !NAMES.teams.some(isWhole)) return (row) => isIn(row, wanted.name);
  const ids = new Set(named(NAMES.teams, key).map((team) => team.id));
  return (row) => row.dataset.ids.split(" ").some((id) => ids.has(id));
}

function isIn(row, name) {
  return name === "top25" ? "top25" in row.dataset : [row.dataset.conference, row.dataset.otherConference].includes(name);
}

function compare(a, b, direction) {
  // Empty cells go last in either order.
  if (a === "" || b === "") return (a === "") - (b === "");
  const difference = Number(a) - Number(b);
  return direction * (Number.isNaN(difference) ? a.localeCompare(b) : difference);
}

function showTable(view) {
  const heading = headings.find((each) => each.textContent === view.get("sort"));
  const order = view.get("order") ?? heading?.dataset.first;
  search.value = view.get("q") ?? "";
  conference.value = view.get("conference") ?? "";
  if (conference.selectedIndex < 0) conference.value = "";
  sort.value = heading?.textContent ?? "";

  const matches = matcher(search.value);
  for (const row of rows) row.hidden = !(matches(row) && (!conference.value || isIn(row, conference.value)));
  document.getElementById("none").hidden = rows.some((row) => !row.hidden);
  offer(document.querySelector("#none .found"), search.value);

  const value = (row) => row.cells[heading.cellIndex].dataset.value ?? row.cells[heading.cellIndex].textContent.trim();
  const sorted = heading ? [...rows].sort((a, b) => compare(value(a), value(b), order === "ascending" ? 1 : -1)) : rows;
  table.tBodies[0].append(...sorted);
  for (const each of headings) each.ariaSort = each === heading ? order : null;
  for (const cell of table.querySelectorAll(".more")) cell.classList.toggle("sorted", cell.cellIndex === heading?.cellIndex);
  table.classList.toggle("shows-more", Boolean(heading?.classList.contains("more")));

  const picks = [...table.querySelectorAll("tr:not([hidden]) .confidence")];
  picks.sort((a, b) => a.dataset.value - b.dataset.value).forEach((cell, place) => (cell.textContent = place + 1));
}

function showRecord() {
  const wonLost = (column) => {
    const [won, lost] = ["True", "False"].map((value) => rows.filter((row) => !row.hidden && row.dataset[column] === value).length);
    return won + lost ? `${won}-${lost} (${Math.round((100 * won) / (won + lost))}%)` : "";
  };
  const [right, covered] = [wonLost("right"), wonLost("covered")];
  const spread = covered && ` and ${covered} against the spread`;
  document.getElementById("went").textContent = right && `These picks went ${right} straight up${spread}.`;
}

function showDots() {
  const shown = rows.filter((row) => !row.hidden);
  const isFiltered = shown.length < rows.length;
  const marked = isFiltered ? shown : rows.filter((row) => Number(row.cells[0].textContent) <= 25);
  document.getElementById("marked").textContent = isFiltered ? "the teams in the table" : "our top 25";
  markDots(marked.map((row) => row.dataset.ids));
}

// The picker's files are large, so they are fetched only for a reader who wants it.
function startPicker() {
  const button = document.getElementById("start");
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  for (const src of ["seasons.js", "picker-counts.js", "picker.js"]) document.head.append(Object.assign(document.createElement("script"), { src, async: false }));
}

function showTeamWeek(week) {
  const weeks = [...document.querySelectorAll("#earlier [data-week]")];
  for (const each of weeks) each.hidden = each.dataset.week !== week;
  const isEarlier = weeks.some((each) => !each.hidden);
  document.getElementById("earlier").hidden = !isEarlier;
  document.getElementById("latest").hidden = isEarlier;
  for (const game of document.querySelectorAll("[data-played]")) game.hidden = Number(game.dataset.played) > Number(week);
}

function show() {
  const view = readView();
  for (const viewer of VIEWERS) viewer(view);
  for (const link of document.querySelectorAll("a.keep")) link.hash = view.toString();
}

function change(values) {
  const view = readView();
  for (const [name, value] of Object.entries(values)) value ? view.set(name, value) : view.delete(name);
  history.replaceState(null, "", `#${view}`);
  show();
}

if (table) {
  VIEWERS.push(showTable);
  sort.append(new Option("Sort by", ""), ...headings.map((heading) => new Option(heading.textContent)));
  search.addEventListener("input", () => change({ q: search.value }));
  conference.addEventListener("change", () => change({ conference: conference.value }));
  sort.addEventListener("change", () => change({ sort: sort.value, order: "" }));
  for (const heading of headings) {
    const reversed = () => ({ ascending: "descending", descending: "ascending" })[heading.ariaSort];
    heading.addEventListener("click", () => change({ sort: heading.textContent, order: reversed() }));
  }
}

if (document.getElementById("went")) VIEWERS.push(showRecord);
if (document.getElementById("marked")) VIEWERS.push(showDots);
if (document.getElementById("earlier")) VIEWERS.push((view) => showTeamWeek(view.get("week")));
if (document.getElementById("start")) {
  Object.assign(document.getElementById("start"), { hidden: false, onclick: startPicker });
  VIEWERS.push((view) => ["picks", "team", "games"].some((name) => view.has(name)) && startPicker());
}

for (const menu of document.querySelectorAll(".weeks details")) {
  document.addEventListener("click", (event) => (menu.open &&= menu.contains(event.target)));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

// A jump within the page would otherwise replace the view in the address.
for (const link of document.querySelectorAll("a.jump")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.hash).scrollIntoView();
  });
}

window.addEventListener("hashchange", show);
window.addEventListener("pageshow", show);
show();
// Whoever shared a view of the table meant the table, not the news above it.
if (readView().size) document.getElementById("rankings")?.scrollIntoView();
