schema:
  name: electricity tariffs
  features:
    - {name: unit_price, type: number, description: cost per kilowatt hour}
    - {name: renewable, type: number, description: share from wind and solar}
    - {name: fixed, type: boolean, description: the rate cannot change}
    - {name: night_discount, type: boolean, description: cheaper off-peak hours}
    - {name: exit_fee, type: number, description: penalty for leaving early}
    - {name: reputation, type: number, description: how well customers rate the company}
    - {name: paper_bills, type: boolean, description: statements come by post}
reasons:
  We use a lot so every cent adds up: unit_price-
  My bills have doubled: unit_price-
  It works out cheapest: unit_price-
  I don't want to burn coal: renewable+
  For my grandchildren's planet: renewable+
  Zero emissions: renewable+
  I need to know what I'll pay each month: fixed+
  No surprises if the market spikes: fixed+
  I like certainty: fixed+
  I charge my Tesla while I sleep: night_discount+
  We have storage heaters: night_discount+
  The dishwasher runs at 2am: night_discount+
  I may switch again soon: exit_fee-
  I don't want to be trapped: exit_fee-
  I can walk away for nothing: exit_fee-
  Five stars on Trustpilot: reputation+
  The other has horror stories online: reputation+
  Everyone speaks highly of them: reputation+
  I don't own a computer: paper_bills+
  I like something to file in a folder: paper_bills+
  Email is fine, save the trees: paper_bills-
  Clean power at a locked rate: renewable+ fixed+
  Well reviewed and free to quit: reputation+ exit_fee-
  Green doesn't matter, I want low bills: renewable0 unit_price-
  A man knocked on the door: ""
  I had to pick something: ""
  They sponsor my team: ""
