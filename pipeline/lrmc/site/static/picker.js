// Pick the winners: shows the games on offer, and the odds that picker-counts.js gives.

const LEADING_TEAMS = 16;

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Which games the reader asked to see: a team's, a conference's, a week's or the biggest. A pick is always shown.
function gamesShown(seasons, offered, followed, wanted) {
  const members = new Set(seasons.teams.filter((team) => team.conference === wanted).map((team) => team.id));
  const isWanted = ({ game, sides }) => {
    if (game.stage === "playoff") return true;
    if (followed) return sides.some((side) => side.id === followed.id) || followed.otherGames.includes(game.id) || !game.sides;
    if (wanted) return game.stage === wanted || sides.some((side) => members.has(side.id));
    return game.isBig || !game.sides;
  };
  return offered.filter((each) => each.winner || isWanted(each));
}

function choice({ game, sides, chances, winner }, picks) {
  const buttons = sides.map((side, at) => {
    const [pick, opposite] = [pickOf(game, side, sides[1 - at]), pickOf(game, sides[1 - at], side)];
    const others = [...picks].filter((each) => each !== pick && each !== opposite);
    return element(
      "button",
      { type: "button", id: pick, ariaPressed: String(side === winner), onclick: () => change({ picks: (side === winner ? others : [...others, pick]).join(".") }) },
      element("span", {}, side.name), element("small", {}, chances[at]),
    );
  });
  const between = game.sides && !game.isNeutral ? "at" : "vs";
  return element("div", { className: "choice", role: "group", ariaLabel: `${sides[0].name} ${between} ${sides[1].name}` }, buttons[0], element("small", {}, between), buttons[1]);
}

function showChoices(games, picks) {
  const focused = document.activeElement.id;
  const parts = games.flatMap((each, at) =>
    [...(each.game.heading === games[at - 1]?.game.heading ? [] : [element("h3", {}, each.game.heading)]), choice(each, picks)]);
  byId("choices").replaceChildren(...(parts.length ? parts : [element("p", { className: "note" }, "None of these games is left. Choose others above.")]));
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

const gainOf = ({ gain }) => element("small", { className: gain > 0 ? "up" : "down" }, gain ? ` ${gain > 0 ? "+" : "−"}${Math.abs(gain)}` : "");

function showOdds(odds, isAskedFor) {
  const sorted = odds.toSorted((a, b) => b.playoff.chance - a.playoff.chance || b.national_title.chance - a.national_title.chance || a.team.rank - b.team.rank);
  const rows = sorted.filter((row, place) => (place < LEADING_TEAMS && row.playoff.chance > 0) || isAskedFor(row.team)).map((row) => element(
    "tr", {},
    element("th", { scope: "row", className: "text" }, element("a", { href: `team-${row.team.id}.html` }, row.team.name)),
    ...Object.keys(PRIZES).map((prize) => element("td", {}, element("span", {}, row[prize].shown), gainOf(row[prize]))),
  ));
  byId("picked").tBodies[0].replaceChildren(...rows);
}

function showPicker(seasons, view) {
  const typed = (view.get("picks") ?? "").split(".").filter(Boolean);
  const result = applyPicks(seasons, new Set(typed));
  const { matching, made } = result;
  const standing = made.map(({ game, winner, loser }) => pickOf(game, winner, loser));
  const followed = seasons.teams.find((team) => String(team.id) === view.get("team"));
  byId("offered").value = followed ? `team=${followed.id}` : view.get("games") ? `games=${view.get("games")}` : "";
  byId("clear").disabled = !typed.length;
  byId("dropped").hidden = standing.length === typed.length;
  byId("dropped").textContent = `Left out: ${typed.length - standing.length} of the picks, whose games are over or may not take place.`;
  showChoices(gamesShown(seasons, result.offered, followed, view.get("games")), standing);

  const isEnough = matching.length >= Math.min(seasons.fewestSeasons, seasons.count);
  const [some, all] = [matching.length, seasons.count].map((each) => each.toLocaleString("en-US"));
  byId("matches").textContent = made.length ? `${some} of ${all} simulated seasons match.` : `No picks yet: all ${all} simulated seasons match.`;
  byId("too-few").hidden = isEnough;
  byId("picked").hidden = byId("picked-note").hidden = !isEnough;
  byId("precision").textContent = Math.ceil(100 / Math.sqrt(matching.length));
  byId("command").textContent = command(seasons, made);
  if (!isEnough) return byId("followed").replaceChildren("Too few for odds: see the command below the games.");

  const odds = oddsGiven(seasons, result);
  const picked = new Set(made.flatMap(({ sides }) => sides.map((side) => side.id)));
  showOdds(odds, (team) => team === followed || picked.has(team.id) || (team.conference === view.get("games") && team.conference));
  // On a phone the table is out of sight, so one team's odds stay on the screen.
  const lastWinner = standing.includes(typed.at(-1)) && typed.at(-1).split("_")[1];
  const row = odds.find(({ team }) => (followed ? team === followed : String(team.id) === lastWinner));
  const figures = Object.entries(PRIZES).filter(([prize]) => row && !isSettled(row.team, prize))
    .map(([prize, name]) => element("span", {}, ` ${name} ${row[prize].shown}`, gainOf(row[prize])));
  byId("followed").replaceChildren(row ? `${row.team.name}:` : "", ...figures);
}

function fillMenu(seasons) {
  const listed = seasons.games.filter((game) => game.sides);
  const group = (label, pairs) => element("optgroup", { label }, ...[...new Map(pairs)].map(([value, text]) => new Option(text, value)));
  const names = seasons.teams.map((team) => team.conference).filter(Boolean).sort();
  byId("offered").hidden = seasons.games.every((game) => game.stage === "playoff");
  byId("offered").append(
    new Option("Top games", ""),
    ...(listed.length ? [group("A week", listed.map((game) => [`games=${game.stage}`, game.heading])), group("A conference", names.map((name) => [`games=${name}`, name]))] : []),
    group("A team", seasons.teams.toSorted((a, b) => a.name.localeCompare(b.name)).map((team) => [`team=${team.id}`, team.name])),
  );
  byId("offered").addEventListener("change", ({ target: { value } }) => {
    const [, name, wanted] = value.match(/^(\w+)=(.*)/s) ?? [];
    change({ team: name === "team" && wanted, games: name === "games" && wanted });
  });
}

readSeasons().then((seasons) => {
  fillMenu(seasons);
  byId("clear").addEventListener("click", () => change({ picks: "" }));
  const hadFocus = document.activeElement === byId("start");
  byId("start").hidden = true;
  byId("picking").hidden = false;
  VIEWERS.push((view) => showPicker(seasons, view));
  show();
  if (hadFocus) byId("picking").querySelector("select:not([hidden]), .choice button")?.focus();
});
