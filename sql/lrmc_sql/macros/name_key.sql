-- A name without case, accents, spaces or punctuation, for look-ups.
CREATE MACRO name_key(name) AS regexp_replace(lower(strip_accents(name)), '[^\pL\pN]', '', 'g');
