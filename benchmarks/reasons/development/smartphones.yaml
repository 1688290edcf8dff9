schema:
  name: smartphones
  features:
    - {name: battery, type: number, description: how long a charge lasts}
    - {name: camera, type: number, description: photo quality}
    - {name: screen, type: number, description: size of the display}
    - {name: water_resistant, type: boolean, description: survives getting wet}
    - {name: updates, type: number, description: years of software support}
    - {name: repairability, type: number, description: how easy it is to fix}
    - {name: dual_sim, type: boolean, description: holds two numbers}
    - {name: price, type: number, description: cost without a contract}
reasons:
  I'm on the road from dawn and never near a plug: battery+
  I'm tired of carrying a power bank: battery+
  I take a hundred pictures of my baby every day: camera+
  My Instagram is my livelihood: camera+
  I have small hands and can't reach the top: screen-
  I watch a lot of films on it: screen+
  My last one died in the toilet: water_resistant+
  I'm a lifeguard: water_resistant+
  I keep my devices until they fall apart: updates+
  I don't want it obsolete in eighteen months: updates+
  I like to swap parts myself: repairability+
  A cracked panel shouldn't mean the landfill: repairability+
  I keep work and personal lines separate: dual_sim+
  I split my year between two countries: dual_sim+
  A thousand bucks for a phone is insane: price-
  My parents gave me a strict limit: price-
  Stunning shots and it goes two days without dying: camera+ battery+
  I can take it in the shower, and it didn't cost much: water_resistant+ price-
  Even though it's pricier, it will get patches for seven years: updates+
  I never take pictures so the camera is irrelevant: camera0
  All my friends have that one: ""
  It's time for an upgrade: ""
  I picked at random: ""
