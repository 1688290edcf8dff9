schema:
  name: board games
  features:
    - {name: play_time, type: number, description: minutes a game lasts}
    - {name: complexity, type: number, description: how hard the rules are}
    - {name: players, type: number, description: how many can take part}
    - {name: cooperative, type: boolean, description: everyone is on the same side}
    - {name: luck, type: number, description: how much chance decides}
    - {name: artwork, type: number, description: how beautiful the components are}
    - {name: replay, type: number, description: how different each game is}
reasons:
  We only have half an hour after dinner: play_time-
  I love an all-day epic: play_time+
  It shouldn't drag on past midnight: play_time-
  Grandma has to be able to pick it up: complexity-
  I want something to really chew on: complexity+
  I can't face a forty page manual: complexity-
  There are usually eight of us: players+
  It's for a big party: players+
  It's only ever me and my wife: players-
  My kids cry when they lose: cooperative+
  We argue too much when we compete: cooperative+
  I want to crush my friends: cooperative-
  I hate losing to a dice roll: luck-
  The best thinker should win: luck-
  Randomness gives the little ones a shot: luck+
  The illustrations are gorgeous: artwork+
  It looks stunning on the table: artwork+
  The other one is ugly and beige: artwork+
  It never gets stale: replay+
  We'll get hundreds of evenings out of it: replay+
  The other is solved after two goes: replay+
  Quick and easy to teach: play_time- complexity-
  We team up, and the whole gang can join: cooperative+ players+
  Pure skill with lovely miniatures: luck- artwork+
  Length doesn't bother me if it stays fresh: play_time0 replay+
  It was a gift idea: ""
  I like games: ""
  Heard about it on a podcast: ""
