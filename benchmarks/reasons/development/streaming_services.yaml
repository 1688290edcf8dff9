schema:
  name: streaming services
  features:
    - {name: catalogue, type: number, description: number of titles}
    - {name: ads, type: boolean, description: shows commercials}
    - {name: live_sport, type: boolean, description: broadcasts matches}
    - {name: offline, type: boolean, description: lets you download}
    - {name: screens, type: number, description: how many can watch at once}
    - {name: kids_mode, type: boolean, description: parental controls}
    - {name: subtitles, type: number, description: quality of captions}
    - {name: picture, type: number, description: image resolution}
reasons:
  I never run out of things to watch: catalogue+
  They have everything: catalogue+
  I'd finished the other one in a month: catalogue+
  I can't stand being interrupted: ads-
  I'm not paying to be sold detergent: ads-
  No breaks in the middle of a film: ads-
  I never miss an Arsenal game: live_sport+
  I need the playoffs: live_sport+
  Formula One on Sundays: live_sport+
  I watch on the plane: offline+
  There's no signal on my commute: offline+
  For long car trips without wifi: offline+
  Everyone in the house wants their own show: screens+
  I share it with my sisters: screens+
  We keep kicking each other off: screens+
  I don't want my six year old finding horror: kids_mode+
  It filters out adult stuff: kids_mode+
  I can hand my toddler the tablet safely: kids_mode+
  I'm hard of hearing: subtitles+
  I'm learning English and need to read along: subtitles+
  My wife is deaf: subtitles+
  I just bought a 4K telly: picture+
  The other looks blurry: picture+
  Crisp HDR: picture+
  Loads of films with no interruptions: catalogue+ ads-
  Tennis in ultra HD: live_sport+ picture+
  Safe for the children and works on a flight: kids_mode+ offline+
  Adverts don't bother me: ads0
  There's a red logo: ""
  I already had an account: ""
  Dunno: ""
