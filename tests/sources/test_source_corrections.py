import pytest
from source_samples import save, workbook

from lrmc.errors import LrmcError
from lrmc.sources.files.corrections import CORRECTIONS, read_corrections

HEADER = "game_id,home_points,away_points,neutral_site\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("fix.csv", HEADER + "7,21,14,\n-8,,,true\n"),
        ("fix.csv", "My fixes\n\nGame ID;Away Score;Home Score;Site;Why\n7;14;21;;typo\n-8;;;Neutral;\n"),
        ("fix.json", '[{"id": 7, "homePoints": 21, "awayPoints": 14}, {"id": -8, "neutralSite": true}]'),
        ("fix.xlsx", workbook(Fixes=[HEADER.split(","), [7, 21, 14], [-8, None, None, True]])),
    ],
    ids=["csv", "aliases", "json", "xlsx"],
)
def test_scores_and_sites(tmp_path, name, content):
    corrections = read_corrections(save(tmp_path, content, name))
    assert corrections.schema == CORRECTIONS
    assert corrections.rows() == [(7, 21, 14, None, None, None), (-8, None, None, True, None, None)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("fix.csv", "game_id,conference_game\n7,false\n8,yes\n"),
        ("fix.json", '[{"id": 7, "conferenceGame": false}, {"id": 8, "conferenceGame": true}]'),
    ],
    ids=["csv", "json"],
)
def test_conference_games(tmp_path, name, content):
    corrections = read_corrections(save(tmp_path, content, name))
    assert corrections.schema == CORRECTIONS
    assert corrections.select("game_id", "conference_game").rows() == [(7, False), (8, True)]


def test_a_header_alone_corrects_nothing(tmp_path):
    assert read_corrections(save(tmp_path, HEADER)).equals(CORRECTIONS.to_frame())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "7,21,,", "row 2: game 7 has only one score"),
        ("game_id,home_points\n7,21", "row 2: game 7 has only one score"),
        (HEADER + "7,21,-1,", "row 2: game 7 has a negative score"),
        (HEADER + "7,21,3,\n7,,,true", "row 3: game 7 is corrected twice"),
        (HEADER + "7,,,", "row 2: it changes nothing in game 7"),
        (HEADER + ",21,3,", "row 2: the game id is missing"),
        (HEADER + "4.01E+08,21,3,", "row 2: .* is not a game id"),
        ("game_id,site\n7,Reno", "row 2: 'Reno' .* is neither 'home' nor 'neutral'"),
        ("game_id,conference_game\n7,SEC", "row 2: 'SEC' .* is neither true nor false"),
        ("game_id,conference_game\n7,", "row 2: it changes nothing in game 7"),
        ("7,21,14", "needs a game_id column"),
    ],
)
def test_faults_name_the_row(tmp_path, content, message):
    with pytest.raises(LrmcError, match=message):
        read_corrections(save(tmp_path, content))
