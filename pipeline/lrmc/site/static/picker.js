// Pick the winners: keeps the simulated seasons in which the reader's picks came true, and counts the prizes in them.
// site/picker.py writes the seasons. A pick is "stage_winner_loser", with the teams' ids.

const PRIZES = { playoff: "playoff", bye: "bye", conference_title: "conference", national_title: "title" };
const LEADING_TEAMS = 16;
const SURE_CHANGE = 3; // standard errors
const SURE_PAIRING = 20; // seasons that must all have one pairing, for a title game to be offered

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

// Every game gets `winner` and `loser`, which give a side from the number of a season.
async function readSeasons() {
  const [json, teamBytes, resultBytes] = await Promise.all(PACKED_SEASONS.map(unpack));
  const about = JSON.parse(new TextDecoder().decode(json));
  const { count, teams } = about;
  const numbers = new (about.bytesPerTeam === 1 ? Uint8Array : Uint16Array)(teamBytes);
  let rowsRead = 0;
  const rows = Object.fromEntries(Object.entries(about.rowCounts).map(([name, length]) =>
    [name, Array.from({ length }, () => numbers.subarray(rowsRead * count, ++rowsRead * count))]));

  const rowBytes = Math.ceil(count / 8);
  const listed = about.games.map((game, at) => {
    const bits = new Uint8Array(resultBytes, about.resultRows[at] * rowBytes, rowBytes);
    const homeWins = (season) => (bits[season >> 3] >> (season & 7)) & 1;
    return { ...game, winner: (season) => game.sides[homeWins(season)], loser: (season) => game.sides[1 - homeWins(season)] };
  });
  const all = Uint16Array.from({ length: count }, (_, season) => season);
  const knockouts = (games, winners, losers) => games
    .map((game, row) => ({ ...game, winner: (season) => teams[winners[row][season]], loser: (season) => teams[losers[row][season]] }))
    .filter((game) => game.isOpen)
    .map((game) => ({ ...game, sure: alwaysIn(game, all) }));
  return {
    ...about,
    all,
    games: [
      ...listed,
      ...knockouts(about.titleGames, rows.conferenceWinners, rows.titleGameLosers),
      ...knockouts(about.playoffGames, rows.playoffWinners, rows.playoffLosers),
    ],
    prizeRows: {
      playoff: rows.seeds,
      bye: rows.seeds.slice(0, about.byes),
      conference_title: rows.conferenceWinners,
      national_title: rows.playoffWinners.slice(-1),
    },
  };
}

const pickOf = (game, winner, loser) => `${game.stage}_${winner.id}_${loser.id}`;

// The teams that play in a title or playoff game in every one of these seasons.
function alwaysIn(game, matching) {
  if (matching.length < SURE_PAIRING) return [];
  const plays = (team) => matching.every((season) => game.winner(season) === team || game.loser(season) === team);
  return [...new Set([game.winner(matching[0]), game.loser(matching[0])])].filter(plays);
}

// Takes the games in order, since earlier picks decide who meets later.
function applyPicks(seasons, picks) {
  let matching = seasons.all;
  let afterRegularSeason = matching;
  const offered = [];
  const sidesOf = (game) => {
    if (game.stage === "title" && game.sure.length < 2) return alwaysIn(game, afterRegularSeason);
    const feeders = offered.filter((each) => each.winner && game.slot && each.game.nextSlot === game.slot);
    return [...new Set([...game.sure, ...feeders.map((each) => each.winner)])];
  };
  for (const game of seasons.games) {
    const sides = game.sides ?? sidesOf(game).sort((a, b) => a.rank - b.rank);
    if (sides.length !== 2) continue;
    const [winner, loser] = [sides, sides.toReversed()].find((pair) => picks.has(pickOf(game, ...pair))) ?? [];
    const wonBy = (side) => matching.filter((season) => game.winner(season) === side);
    const chance = (side) => game.forecast[side.id] ?? (matching.length < seasons.fewestSeasons ? "" : percent(wonBy(side).length / matching.length));
    offered.push({ game, sides, chances: sides.map(chance), winner, loser });
    if (winner) matching = wonBy(winner);
    if (game.sides) afterRegularSeason = matching;
  }
  return { matching, offered, made: offered.filter((each) => each.winner) };
}

function countPrizes(seasons, matching) {
  return Object.fromEntries(Object.entries(seasons.prizeRows).map(([prize, rows]) => {
    const times = new Uint32Array(seasons.teams.length);
    for (const row of rows) for (const season of matching) times[row[season]]++;
    return [prize, Array.from(times, (each) => each / matching.length)];
  }));
}

// As on the other pages, only what is certain reads 0% or 100%.
function percent(chance, isCertain = false) {
  if (!isCertain && (chance <= 0.005 || chance >= 0.995)) return chance < 0.5 ? "<1%" : ">99%";
  return `${Math.round(100 * chance)}%`;
}

const isSettled = (team, prize) => ["", "0%", "100%"].includes(team.shown[prize]);

function isDecidedBy({ game, loser }, team, prize) {
  if (game.stage === "title") return prize === "conference_title" && team.conference === game.conference;
  return game.stage === "playoff" && prize === "national_title" && (!game.nextSlot || team === loser);
}

// Each team with each prize's chance. With no picks, and for what is settled, that is the published figure.
function oddsGiven(seasons, { matching, made }) {
  const counted = countPrizes(seasons, matching);
  const figure = (team, number, prize) => {
    if (!made.length || isSettled(team, prize)) return { chance: team.odds[prize], shown: team.shown[prize] || "–", gain: 0 };
    const chance = counted[prize][number];
    const shown = percent(chance, made.some((pick) => isDecidedBy(pick, team, prize)));
    const before = team.odds[prize];
    const isBeyondLuck = Math.abs(chance - before) > SURE_CHANGE * Math.sqrt((before * (1 - before)) / matching.length);
    return { chance, shown, gain: isBeyondLuck ? Math.round(100 * chance) - Math.round(100 * before) : 0 };
  };
  return seasons.teams.map((team, number) =>
    ({ team, ...Object.fromEntries(Object.keys(PRIZES).map((prize) => [prize, figure(team, number, prize)])) }));
}

function command(seasons, made) {
  const quoted = (text) => (/["$`\\!]/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : `"${text}"`);
  // "Beats" means the next meeting, so a title game that follows another one needs other words.
  const meetsEarlier = (sides) => seasons.games.some((game) => game.sides?.every((one) => sides.some((side) => side.id === one.id)));
  const words = ({ game, sides, winner, loser }) => {
    if (game.stage === "title" && meetsEarlier(sides)) return `${winner.name} wins its conference`;
    return `${winner.name} beats ${loser.name}${game.stage === "playoff" ? " in the playoff" : ""}`;
  };
  return [`lrmc odds --season ${seasons.year}`, ...made.map((pick) => `--if ${quoted(words(pick))}`)].join(" ");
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
