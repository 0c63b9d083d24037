"""Each conference's rules, as data.

The tie-break orders follow cfbseedR 0.2.0, except where a comment says otherwise. None was checked against a
conference's own text.
"""

from dataclasses import dataclass

from lrmc.model.odds.tiebreaks import (
    TieBreak,
    between_two,
    common_opponents,
    descent,
    division_record,
    head_to_head,
    opponents_record,
    total_wins,
)

_USUAL = (head_to_head, common_opponents, descent, opponents_record)


@dataclass(frozen=True)
class Rules:
    steps: tuple[TieBreak, ...] = _USUAL  # after win share, and before the ranking that ends every list
    is_hosted: bool = False  # whether the title game is at the top seed's home
    is_loosely_tied: bool = False  # whether teams level on wins or on losses are tied
    east: tuple[str, ...] = ()  # one of its two divisions, for a source with no teams feed


_SUN_BELT_EAST = (
    *("App State", "Appalachian State", "Coastal Carolina", "Georgia Southern", "Georgia State"),
    *("James Madison", "Marshall", "Old Dominion"),
)
# By the first season in which they hold. The SEC's last step, a capped margin, is left to the ranking.
RULES = {
    "ACC": {2024: Rules(), 2026: Rules((head_to_head,), is_loosely_tied=True)},
    "American Athletic": {2024: Rules((head_to_head,), is_hosted=True)},
    "Big 12": {2024: Rules((*_USUAL, total_wins))},
    "Conference USA": {
        2024: Rules((head_to_head,), is_hosted=True),
        2025: Rules((head_to_head, common_opponents, descent), is_hosted=True),
    },
    "Mid-American": {2024: Rules(), 2025: Rules((head_to_head, common_opponents))},
    # cfbseedR has the ranking first. Head-to-head before it, between two teams, is from memory and unconfirmed.
    "Mountain West": {2024: Rules((between_two(head_to_head),), is_hosted=True)},
    # Not in cfbseedR. This is a third party's reading of the conference's page.
    "Pac-12": {2026: Rules((head_to_head, between_two(descent), *_USUAL[1:]), is_hosted=True)},
    "Sun Belt": {
        2024: Rules((head_to_head, division_record, descent, common_opponents), is_hosted=True, east=_SUN_BELT_EAST)
    },
}
_OTHER_NAMES = {"American": "American Athletic", "American Conference": "American Athletic", "MAC": "Mid-American"}


def rules_of(conference: str, year: int) -> Rules:
    """A conference that is not listed has the Big Ten's and the SEC's."""
    known = RULES.get(_OTHER_NAMES.get(conference, conference), {})
    return known.get(max((first for first in known if first <= year), default=0), Rules())
