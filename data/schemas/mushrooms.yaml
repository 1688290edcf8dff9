name: mushrooms
features:
  - {name: texture, type: category, values: [dot, smooth, net]}
  - {name: color, type: category, values: [red, blue, green]}
  - {name: shape, type: category, values: [round, cylinder, umbrella]}
  - {name: size, type: category, values: [small, medium, large]}
  - {name: weight, type: category, values: [light, average, heavy]}
  - {name: smell, type: category, values: [good, neutral, stinky]}
picture: mushrooms.svg.j2
