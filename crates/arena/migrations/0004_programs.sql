-- A program's source is kept beside its recipe, which every node holds in memory.
ALTER TABLE versions ADD source TEXT;
-- Both are NULL until the compiler has spoken.
ALTER TABLE versions ADD compiled BOOLEAN;
ALTER TABLE versions ADD compiler_errors TEXT;

-- JSON: what a program may use for one move of this game.
ALTER TABLE games ADD limits TEXT;
