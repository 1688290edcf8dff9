schema:
  name: pension funds
  features:
    - {name: risk, type: number, description: how much the value swings}
    - {name: returns, type: number, description: average yearly growth}
    - {name: charges, type: number, description: the manager's cut}
    - {name: ethical, type: boolean, description: avoids harmful industries}
    - {name: access, type: number, description: how easily you can withdraw}
    - {name: diversification, type: number, description: how widely it is spread}
    - {name: advice, type: boolean, description: comes with a human adviser}
reasons:
  I couldn't sleep through another crash: risk-
  I retire in two years: risk-
  I'm young and can ride out the dips: risk+
  It has beaten the market for a decade: returns+
  I want my pot to double: returns+
  Eight percent against five: returns+
  I don't want to fund someone's yacht: charges-
  Those small percentages eat you alive: charges-
  It's a low cost tracker: charges-
  No oil or weapons with my money: ethical+
  I care about the climate: ethical+
  I won't profit from tobacco: ethical+
  I might need the cash in an emergency: access+
  I don't want it locked away: access+
  I can take it out any time: access+
  Not all my eggs in one basket: diversification+
  It holds thousands of companies worldwide: diversification+
  The other is all tech stocks: diversification+
  I know nothing about investing: advice+
  I want someone to talk it over with: advice+
  I need my hand held: advice+
  Steady and green: risk- ethical+
  Strong performance with tiny fees: returns+ charges-
  Someone guides me, and I can dip in when needed: advice+ access+
  Volatility doesn't faze me, growth is what counts: risk0 returns+
  My employer listed it first: ""
  I'm fifty two: ""
  Both look alike to me: ""
