-- Each game's betting line: the latest, which is the closing line once it is played. No rating uses it, unless a model file says so.
-- Key: game_id
CREATE TABLE lines (
    game_id BIGINT,
    season INTEGER,
    market_home_margin DOUBLE, -- The home margin that the market expects: minus the median spread, or from the keyless files the mean.
    providers INTEGER, -- The number of spreads behind that median.
    market_total DOUBLE -- The over/under: the median of those offered.
);
