// Keeps the simulated seasons in which the reader's picks came true, and counts the prizes in them.
// site/picker.py writes the seasons. A pick is "stage_winner_loser", with the teams' ids.

const PRIZES = { playoff: "playoff", bye: "bye", conference_title: "conference", national_title: "title" };
const SURE_CHANGE = 3; // standard errors
const SURE_PAIRING = 20; // seasons that must all have one pairing, for a title game to be offered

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
