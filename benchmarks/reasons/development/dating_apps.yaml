schema:
  name: dating apps
  features:
    - {name: user_base, type: number, description: how many people are on it}
    - {name: seriousness, type: number, description: how many members want a long relationship}
    - {name: verification, type: boolean, description: profiles are checked to be real}
    - {name: subscription, type: number, description: monthly price}
    - {name: matching, type: number, description: how well it suggests partners}
    - {name: discretion, type: number, description: how well it hides you from people you know}
    - {name: ease_of_use, type: number, description: how simple the interface is}
reasons:
  I ran out of profiles in my small town on the other: user_base+
  Everybody is on there: user_base+
  I'm looking to get married: seriousness+
  I only want something casual: seriousness-
  I've been catfished before: verification+
  No bots or fakes: verification+
  I'm not paying to say hello: subscription-
  The free tier does everything: subscription-
  It actually shows me people I'd get along with: matching+
  The algorithm seems to understand my type: matching+
  I'd die if my pupils found my profile: discretion+
  My coworkers can't see me: discretion+
  I'm sixty and not good with phones: ease_of_use+
  I figured it out in a minute: ease_of_use+
  Genuine people who want commitment: verification+ seriousness+
  A huge pool and it's intuitive: user_base+ ease_of_use+
  It keeps me incognito without charging for it: discretion+ subscription-
  I'm recently single: ""
  My sister made me download it: ""
  Who knows: ""
