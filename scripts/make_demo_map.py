"""Write `data/maps/demo.osm.pbf`: Elmwick, a made-up town in the middle of the Atlantic.

python -m scripts.make_demo_map
"""

import math
from pathlib import Path

import osmium
from osmium.osm import mutable

from pragpref.files.resources import DATA

LATITUDE, LONGITUDE = 45.0, -30.0
DEGREE = 111_195  # In metres.

# Metres east and north of the town centre, and tags.
PLACES = """
0 0 place=town|name=Elmwick|population=4200
2200 100 place=village|name=Sankt Ämmerling
-420 -520 railway=station|name=Elmwick Junction
-380 -470 amenity=pub|name=The Signalman|phone=+1 555 0101|opening_hours=Mo-Fr 16:00-23:00; Sa 12:00-24:00
230 40 amenity=pub|name=The Crooked Heron|outdoor_seating=yes
2260 60 amenity=pub|name=Zum Igel
330 330 amenity=cafe|name=Café Zinnober|wheelchair=yes|internet_access=wlan|opening_hours=Tu-Su 08:00-17:00
480 230 amenity=cafe|name=Moat & Muffin|wheelchair=no
-230 -30 amenity=cafe|name=Second Breakfast|wheelchair=yes
30 30 amenity=pharmacy|name=Market Pharmacy|addr:street=High Street|addr:housenumber=2
-430 -230 amenity=pharmacy|name=Quill's Chemist|contact:phone=+1 555 0102
2170 130 amenity=pharmacy|name=Igel-Apotheke
-30 40 amenity=atm
-400 -490 amenity=atm
120 -30 amenity=restaurant|name=Trattoria Lucciola|cuisine=italian;pizza|phone=+1 555 0103|addr:street=High Street|addr:housenumber=11
-130 230 amenity=restaurant|name=Saffron Lantern|cuisine=indian|diet:vegan=yes
270 -230 amenity=restaurant|name=Da Fiorella|cuisine=italian|website=https://fiorella.example
-330 30 amenity=restaurant|name=Kumo|cuisine=sushi
-170 -170 tourism=hotel|name=Hotel Marigold|phone=+1 555 0104|stars=4|website=https://marigold.example
2300 170 tourism=guest_house|name=Tannenblick|phone=+1 555 0105
-530 170 shop=supermarket|name=Pennywhistle|phone=+1 555 0106|addr:street=Mill Lane|addr:housenumber=8
530 -370 shop=supermarket|name=Pennywhistle|phone=+1 555 0107|addr:street=Ferry Road|addr:housenumber=31
70 170 shop=bakery|name=Crumb & Co
-70 -230 shop=butcher;deli|name=Hob's Larder
-30 430 amenity=place_of_worship|religion=christian|name=St Wendreda
170 430 tourism=museum|name=Museum of Lost Buttons|opening_hours=We-Su 10:00-16:00
20 -150 amenity=hackerspace|name=Null Island Labs
380 190 highway=bus_stop|name=Ravenmoor Castle
-400 -420 highway=bus_stop|name=Station Approach
-300 330 amenity=bench
-260 290 amenity=bench
900 900 natural=peak|name=Gannet Hill|ele=212
"""  # noqa: E501
STREETS = {
    "High Street": [(-600, 0), (-200, 0), (0, 0), (200, 0), (600, 0), (1400, 120), (2400, 100)],
    "Ferry Road": [(-600, -400), (-200, -400), (200, -400), (600, -400)],
    "Castle Walk": [(-600, 200), (0, 200), (600, 200)],
    "Mill Lane": [(-500, -400), (-500, 0), (-500, 500)],
    "Cooper Street": [(-200, -400), (-200, 0), (-200, 500)],
    "Church Street": [(0, -400), (0, 0), (0, 500)],
    "Heron Street": [(200, -400), (200, 0), (200, 500)],
}


class Town:
    def __init__(self) -> None:
        self.nodes: list[mutable.Node] = []
        self.ways: list[mutable.Way] = []
        self.relations: list[mutable.Relation] = []

    def node(self, east: float, north: float, tags: dict[str, str] | None = None) -> int:
        longitude = LONGITUDE + east / DEGREE / math.cos(math.radians(LATITUDE))
        location = longitude, LATITUDE + north / DEGREE
        self.nodes.append(mutable.Node(id=len(self.nodes) + 1, location=location, tags=tags or {}))
        return len(self.nodes)

    def way(self, points: list[tuple[int, int]], *, closed: bool = False, **tags: str) -> int:
        nodes = [self.node(*point) for point in points]
        self.ways.append(
            mutable.Way(id=len(self.ways) + 1, nodes=nodes + nodes[:closed], tags=tags)
        )
        return len(self.ways)

    def box(self, west: int, south: int, east: int, north: int, **tags: str) -> int:
        corners = [(west, south), (east, south), (east, north), (west, north)]
        return self.way(corners, closed=True, **tags)

    def relation(self, members: dict[int, str], **tags: str) -> None:
        ways = [("w", way, role) for way, role in members.items()]
        self.relations.append(mutable.Relation(id=len(self.relations) + 1, members=ways, tags=tags))

    def write(self, path: Path) -> None:
        with osmium.SimpleWriter(str(path), overwrite=True) as writer:
            for each in (*self.nodes, *self.ways, *self.relations):
                writer.add(each)


def elmwick() -> Town:
    town = Town()
    for line in PLACES.strip().splitlines():
        east, north, tags = line.split(" ", 2)
        town.node(int(east), int(north), dict(tag.split("=") for tag in tags.split("|")))
    for name, points in STREETS.items():
        town.way(points, highway="primary" if name == "High Street" else "residential", name=name)
    town.way([(-1200, -620), (-420, -530), (900, -560)], railway="rail")
    town.way([(760, 1000), (680, 400), (720, -100), (640, -900)], waterway="river", name="Tern")
    town.box(-460, 240, -230, 470, leisure="park", name="Larkspur Green")
    town.box(230, -170, 330, -90, amenity="school", building="yes", name="Elmwick Primary")
    for east in (-150, -90, 40, 100):
        for north in (-110, 70):
            town.box(east, north, east + 40, north + 50, building="yes")
    walls = {town.box(390, 330, 510, 450): "outer", town.box(425, 365, 475, 415): "inner"}
    town.relation(
        walls, type="multipolygon", historic="castle", building="yes", name="Ravenmoor Castle"
    )
    halves = [[(-800, 700), (-800, -700), (800, -700)], [(800, -700), (800, 700), (-800, 700)]]
    border = {town.way(half): "outer" for half in halves}
    town.relation(
        border, type="boundary", boundary="administrative", admin_level="8", name="Elmwick"
    )
    town.relation({1: "", 2: ""}, type="route", route="bus", name="Line 1")
    return town


if __name__ == "__main__":
    elmwick().write(DATA / "maps" / "demo.osm.pbf")
