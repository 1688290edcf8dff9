"""Parsing on Ray Data. These modules import Ray, so enter them through `engines.on_ray`."""
