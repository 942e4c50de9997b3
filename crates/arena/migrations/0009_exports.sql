-- An agent's finished games in order, for its export.
CREATE INDEX games_as_first ON games (first_agent, game, id) WHERE status = 'finished';
CREATE INDEX games_as_second ON games (second_agent, game, id) WHERE status = 'finished';
