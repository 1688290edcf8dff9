schema:
  name: lawyers
  features:
    - {name: hourly_rate, type: number, description: what they bill}
    - {name: win_rate, type: number, description: share of cases won}
    - {name: responsiveness, type: number, description: how fast they reply}
    - {name: specialist, type: boolean, description: focuses on this area of law}
    - {name: remote, type: boolean, description: meets by video}
    - {name: firm_size, type: number, description: how many lawyers work there}
    - {name: plain_speaking, type: number, description: how clearly they explain}
reasons:
  I can't pay five hundred an hour: hourly_rate-
  I've been laid off: hourly_rate-
  Her charges are reasonable: hourly_rate-
  He almost never loses: win_rate+
  Her track record speaks for itself: win_rate+
  I need to come out on top: win_rate+
  My last one ghosted me for weeks: responsiveness+
  She called back within the hour: responsiveness+
  I hate chasing people: responsiveness+
  Divorce is all she does: specialist+
  I don't want a jack of all trades: specialist+
  He knows this niche inside out: specialist+
  I can't travel to an office: remote+
  We can do it all over Zoom: remote+
  I live abroad now: remote+
  I'd be just a number at a giant outfit: firm_size-
  I want a big team behind me: firm_size+
  A one-woman practice feels personal: firm_size-
  No jargon: plain_speaking+
  I actually understood what he said: plain_speaking+
  Legalese makes my head spin: plain_speaking+
  Answers emails promptly and doesn't cost the earth: responsiveness+ hourly_rate-
  An expert with a string of victories: specialist+ win_rate+
  Online meetings, in words I can follow: remote+ plain_speaking+
  He had a firm handshake: ""
  It's about my late uncle: ""
  Someone mentioned her: ""
