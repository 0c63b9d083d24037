// Finds teams and conferences by name, for the box at the top of each page and for a table's filter.

const MOST_FOUND = 8;

// The warehouse's search_key macro.
const searchKey = (name) =>
  name.toLowerCase()
    .replace(/^\s*(\(\d+\)|#\d+|the\s)|\sand\s/g, " ")
    .replace(/(\S)[\s-]+st\b/, "$1 state")
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "");

// Those with a name that holds the key: first a whole name, then the start of one, and the FBS before the FCS.
function named(entries, key) {
  const closeness = ({ names, longNames }) => {
    const all = [...names, ...longNames];
    const starts = all.some((name) => name.startsWith(key) && !(name.startsWith("university") && key.length <= "universityof".length));
    return [names[0] === key, all.includes(key), starts, names.some((name) => name.includes(key))].indexOf(true);
  };
  return entries
    .map((entry) => ({ entry, order: closeness(entry) }))
    .filter(({ order }) => order >= 0)
    .sort((a, b) => a.order - b.order || a.entry.isFcs - b.entry.isFcs)
    .map(({ entry }) => entry);
}

function editDistance(one, other) {
  let row = Array.from({ length: other.length + 1 }, (_, at) => at);
  for (const letter of one) {
    const above = row;
    row = [above[0] + 1];
    for (let at = 0; at < other.length; at++) {
      row.push(Math.min(above[at] + (letter !== other[at]), above[at + 1] + 1, row[at] + 1));
    }
  }
  return row.at(-1);
}

function nearMisses(entries, key) {
  const slips = key.length > 5 ? 2 : key.length > 3 ? 1 : 0;
  const distance = ({ names }) =>
    Math.min(...names.filter((name) => Math.abs(name.length - key.length) <= slips).map((name) => editDistance(key, name)));
  return entries.filter((entry) => distance(entry) <= slips).sort((a, b) => distance(a) - distance(b));
}

// Fills `box` with links to the pages that the text may mean.
function offer(box, typed) {
  const key = searchKey(typed);
  const entries = [...NAMES.teams, ...NAMES.conferences].filter((entry) => entry.page);
  const found = key ? named(entries, key) : [];
  const links = (found.length ? found : nearMisses(entries, key)).slice(0, MOST_FOUND).map(({ name, page, isFcs }) =>
    Object.assign(document.createElement("a"), { href: page, textContent: isFcs ? `${name} (FCS)` : name }));
  const words = found.length || !key ? "" : links.length ? "Did you mean" : "No team or conference has that name.";
  box.replaceChildren(words, ...links);
  box.hidden = !key;
}

{
  const form = document.getElementById("find");
  const [input, box] = [form.querySelector("input"), form.querySelector(".found")];
  form.hidden = false;
  for (const type of ["input", "focus"]) input.addEventListener(type, () => offer(box, input.value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    box.querySelector("a")?.click();
  });
  form.addEventListener("keydown", (event) => {
    const stops = [input, ...box.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    } else if (event.key === "Escape") {
      input.focus();
      box.hidden = true;
    }
  });
  document.addEventListener("click", (event) => (box.hidden ||= !form.contains(event.target)));
}
