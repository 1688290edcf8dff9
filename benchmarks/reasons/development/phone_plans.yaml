schema:
  name: phone plans
  features:
    - {name: monthly_fee, type: number, description: what you pay each month}
    - {name: data, type: number, description: gigabytes of mobile internet}
    - {name: coverage, type: number, description: how much of the country has signal}
    - {name: roaming, type: boolean, description: works abroad at no extra charge}
    - {name: contract_length, type: number, description: months before you may leave}
    - {name: support, type: number, description: quality of customer service}
reasons:
  Every penny counts on a pension: monthly_fee-
  I'm cutting back on bills: monthly_fee-
  Ten bucks less adds up: monthly_fee-
  I watch YouTube on the bus all the time: data+
  I always hit my cap by the twentieth: data+
  I use it as a hotspot for my computer: data+
  I live in a remote valley: coverage+
  My calls keep dropping: coverage+
  I get zero bars at my cabin with the other one: coverage+
  I'm in France every other week: roaming+
  I travel overseas a lot: roaming+
  We cross the border to Canada to see family: roaming+
  I hate being locked in: contract_length-
  Two years is too big a commitment: contract_length-
  I want the freedom to switch whenever I like: contract_length-
  I want a human to answer when something goes wrong: support+
  The other lot kept me on hold for hours: support+
  Their staff are so helpful: support+
  Cheap, and good reception in the mountains: monthly_fee- coverage+
  Unlimited streaming with no strings attached: data+ contract_length-
  I can use it on holiday in Spain and their helpline is excellent: roaming+ support+
  More data for a lower fee: data+ monthly_fee-
  I never leave the country so that's useless to me, I just need to browse a lot: roaming0 data+
  Coverage is not important: coverage0
  It comes down to the contract: contract_length?
  Well, all things considered, I think I'd rather be able to quit at any time: contract_length-
  I saw their advert: ""
  Plan B: ""
  It's better overall: ""
  Habit, I suppose: ""
