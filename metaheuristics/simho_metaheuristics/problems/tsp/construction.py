"""Building whole tours from neighbour lists."""

import math

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import Stream, below, hot, inlined, part, uniform, wide
from simho_metaheuristics.problems.tsp.distances import Distances
from simho_metaheuristics.problems.tsp.neighbours import Cities, Neighbours
from simho_metaheuristics.problems.tsp.tour import any_distance

UNVISITED = -1
SCANNED = 200
"""Once a city's neighbours are all visited, the nearest of so many unvisited cities is next."""


@part
def nearest_unvisited(distances: Distances, near: Neighbours, place: Cities, city: int) -> int:
    for column in range(near.city.shape[1]):
        if place[near.city[city, column]] == UNVISITED:
            return wide(near.city[city, column])
    n, seen, nearest, least = len(place), 0, city, math.inf
    for offset in range(1, n):
        index = near.rank[city] + ((offset + 1) // 2 if offset & 1 else -(offset // 2))
        other = wide(near.curve[index - n if index >= n else index])
        if place[other] == UNVISITED:
            length = any_distance(distances, city, other)
            if length < least:
                nearest, least = other, length
            seen += 1
            if seen == SCANNED:
                break
    return nearest


@inlined
def begin(order: Cities, place: Cities, stream: Stream) -> int:
    """Start an empty tour at a random city."""
    for city in range(len(place)):
        place[city] = UNVISITED
    city = below(stream, len(place))
    order[0], place[city] = city, 0
    return city


@hot
def nearest_neighbour_tour(
    distances: Distances, near: Neighbours, order: Cities, place: Cities, stream: Stream
) -> None:
    city = begin(order, place, stream)
    for index in range(1, len(order)):
        city = nearest_unvisited(distances, near, place, city)
        order[index], place[city] = city, index


@hot
def weighted_tours(
    distances: Distances,
    near: Neighbours,
    weights: NDArray[np.float64],
    tours: Cities,
    place: Cities,
    stream: Stream,
) -> None:
    """Fill each row of `tours`, drawing each next city by the weights of the neighbours."""
    for order in tours:
        city = begin(order, place, stream)
        for index in range(1, len(order)):
            total = 0.0
            for column in range(weights.shape[1]):
                total += weights[city, column] * (place[near.city[city, column]] == UNVISITED)
            left, chosen = uniform(stream) * total, city
            for column in range(weights.shape[1]):
                if left >= 0 and place[near.city[city, column]] == UNVISITED:
                    left, chosen = left - weights[city, column], wide(near.city[city, column])
            city = chosen if total > 0 else nearest_unvisited(distances, near, place, city)
            order[index], place[city] = city, index
