schema:
  name: televisions
  features:
    - {name: price, type: number, description: what it costs, less: [cheap, affordable]}
    - {name: screen_size, type: number, description: the diagonal in inches, more: [big]}
    - {name: screen_brightness, type: number, description: peak light output, more: [bright], less: [dim]}
    - {name: number_of_ports, type: number, description: HDMI sockets, synonyms: [ports, inputs]}
    - {name: input_lag, type: number, description: delay before the picture reacts, synonyms: [lag]}
    - {name: sony, type: boolean, description: made by Sony}
    - {name: samsung, type: boolean, description: made by Samsung}
    - {name: philips, type: boolean, description: made by Philips}
  exclusive: {brand: [sony, samsung, philips]}
reasons:
  Sony: sony+
  I prefer Samsung: samsung+
  Not Philips: philips-
  A cheap Sony: price- sony+
  More ports: number_of_ports+
  It has the lowest input lag: input_lag-
  A smaller screen size suits me: screen_size-
  Higher screen brightness and a lower price: screen_brightness+ price-
  I like Philips and Sony, and I dislike Samsung: philips+ sony+ samsung-
  Big, bright and affordable: screen_size+ screen_brightness+ price-
  Price is important. So is the number of ports.: price? number_of_ports?
  I don't care about lag: input_lag0
  Fewer inputs, it looks tidier: number_of_ports-
  Samsung with little lag. Price doesn't matter.: samsung+ input_lag- price0
  I want the one with the highest price: price+
  Avoid Sony if you can. I need lots of ports.: sony- number_of_ports+
  Screen size first, then price: screen_size? price?
  Go with the best television: ""
  That was a good pick, thanks: ""
