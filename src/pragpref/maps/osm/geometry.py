"""Great-circle distances between points, which are rows of longitude and latitude in degrees."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Points = NDArray[np.float64]
Box = tuple[float, float, float, float]  # West, south, east, north.

EARTH_RADIUS = 6_371_008.8
METRES_PER_MILE = 1_609.344


def metres_to_nearest(points: Points, others: Points) -> NDArray[np.float64]:
    """For each point, the distance to the nearest of `others`."""
    chords, _ = KDTree(_on_sphere(others)).query(_on_sphere(points))
    return np.asarray(2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / 2, 1)))


def box_around(points: Points, metres: float = 0) -> Box:
    """A box that holds everything within this distance of the points."""
    (west, south), (east, north) = points.min(0).tolist(), points.max(0).tolist()
    rise = math.degrees(metres / EARTH_RADIUS)
    south, north = max(south - rise, -90), min(north + rise, 90)
    run = rise / math.cos(math.radians(max(abs(south), abs(north))))
    if west - run < -180 or east + run > 180:
        return -180, south, 180, north
    return west - run, south, east + run, north


def _on_sphere(points: Points) -> Points:
    longitude, latitude = np.radians(points).T
    ring = np.cos(latitude)
    return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], 1)
