-- The work that a season still needs before the next publish. It lives in the working file only.
CREATE TABLE IF NOT EXISTS lrmc_pending (
    season INTEGER,
    step VARCHAR -- An asset or a check.
);
