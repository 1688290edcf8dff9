"""Questions to OpenStreetMap, in words (Lawrence 2019). It needs the extra `maps`.

`words` finds names, kinds and amounts; `parser` makes a query, and checks that it accounts for
every word; `grounding` ties it to the map; `osm` runs it; and `asking` joins those. `learning`
trains the parser from feedback.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
