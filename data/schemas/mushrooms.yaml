name: mushrooms
description: Mushrooms to forage, as in the Pragmatic Feature Preferences study
features:
  - name: texture
    type: category
    description: the pattern on its surface
    values: [dot, smooth, net]
    synonyms: [pattern, surface, markings, stars, stripes, lines, rough, bumpy]
    value_synonyms:
      dot: [spot, spotty, dotty, speckled, polka dot]
      smooth: [plain, plain color, plain colour]
      net: [web, mesh, netlike, weblike, grid, lattice, crisscross]
  - name: color
    type: category
    description: its color
    values: [red, blue, green]
    synonyms: [colour, hue, shade, light color, light colour]
    value_synonyms:
      red: [reddish, light red]
      blue: [bluish, light blue]
      green: [greenish, light green]
  - name: shape
    type: category
    description: its outline
    values: [round, cylinder, umbrella]
    synonyms: [form, outline, cap, hat, stalk, stem]
    value_synonyms:
      round: [circle, circular, ball, sphere, spherical]
      cylinder: [cylindrical, tube, tubular]
      umbrella: [parasol, dome]
  - name: size
    type: category
    description: how big it is
    values: [small, medium, large]
    value_synonyms:
      small: [tiny]
      medium: [mid, average, middle]
      large: [big, huge]
  - name: weight
    type: category
    description: how heavy it is
    values: [light, average, heavy]
    value_synonyms:
      light: [lightweight, low, small]
      average: [medium, mid, middle, neutral]
      heavy: [high, large]
  - name: smell
    type: category
    description: how it smells
    values: [good, neutral, stinky]
    synonyms: [scent, odor, odour, aroma, fumes, yellow smell, brown smell, green smell]
    value_synonyms:
      good: [nice, pleasant, sweet, fragrant]
      neutral: [no smell, no scent, no odor, no odour, lack of smell, odorless, odourless, unscented,
                smell is neutral]
      stinky: [stink, smelly, stench, bad, foul, pungent]
picture: mushrooms.svg.j2
