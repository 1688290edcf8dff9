name: flats
features:
  - {name: rent, type: number, range: [500, 1500], unit: EUR, less: [cheap]}
  - {name: balcony, type: boolean}
  - {name: floor, type: category, values: [ground, middle, top]}
facts:
  - {name: age, type: category, values: [young, old]}
