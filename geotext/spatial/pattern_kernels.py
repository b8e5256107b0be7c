"""Numba kernels for point-pattern statistics. Each takes one pattern as rows of `Space.points`.

`radius_m` is always `Space.radius_m`: the sphere's radius, or 0 on a plane.
"""

import math

import numpy as np

from geotext.arrays import Floats, Ints, kernel

_BINS = 4096
_ONE_STRIP = 1_200
# Of the series for arcsin(x) / x in powers of x², the highest first. Up to a half, it is right to 14 figures.
_ARCSIN_SERIES = np.array([math.comb(2 * k, k) / 4**k / (2 * k + 1) for k in reversed(range(20))])


@kernel
def chord_to_arc(chord: float, radius_m: float) -> float:
    """Return the distance along the surface, given the straight-line distance."""
    return float(2 * radius_m * np.arcsin(min(chord / (2 * radius_m), 1.0))) if radius_m else chord


@kernel
def _distances(x: Floats, y: Floats, z: Floats, offset: int, radius_m: float, out: Floats) -> None:
    """Fill `out` with the distance from each point to the one `offset` places on.

    The coordinates are given twice over, so that this wraps round.
    """
    x2, y2, z2 = x[offset:], y[offset:], z[offset:]
    for i in range(len(out)):
        out[i] = np.sqrt((x[i] - x2[i]) ** 2 + (y[i] - y2[i]) ** 2 + (z[i] - z2[i]) ** 2)
    if radius_m:
        _chords_to_arcs(out, radius_m)


@kernel
def _chords_to_arcs(chords: Floats, radius_m: float) -> None:
    """Apply `chord_to_arc` in place, by a series that the processor can sum for several chords at once."""
    scale = 0.5 / radius_m
    for i in range(len(chords)):
        sine = min(chords[i] * scale, 1.0)
        # Past a half the series is slow, so it is taken of half the angle that is left to a right angle.
        reduced = min(sine, np.sqrt((1 - sine) / 2))
        square = reduced * reduced
        fourth, odd, even = square * square, 0.0, 0.0
        for k in range(0, len(_ARCSIN_SERIES), 2):
            odd, even = odd * fourth + _ARCSIN_SERIES[k], even * fourth + _ARCSIN_SERIES[k + 1]
        angle = reduced * (even + square * odd)
        chords[i] = 2 * radius_m * (np.pi / 2 - 2 * angle if sine > 0.5 else angle)


@kernel
def pairs(
    points: Floats, radius_m: float, step_m: float, seed: int, scratch: Floats, within: Floats
) -> tuple[float, float]:
    """Return the mean and median distance between pairs, and set `within[k]` to the share of pairs within k steps.

    Pairing each point with the next, the next but one and so on round a ring meets every pair once. If they do not
    all fit in `scratch`, the ring is shuffled and the walk stops early: a sample in which every point counts equally.
    """
    n = len(points)
    total = n * (n - 1) // 2
    ring = np.arange(n)
    if total > len(scratch):
        total = len(scratch) // n * n
        state = seed  # of a linear congruential generator, for a Fisher-Yates shuffle
        for i in range(n - 1, 0, -1):
            state = state * 6364136223846793005 + 1442695040888963407
            j = ((state >> 32) & 0xFFFFFFFF) * (i + 1) >> 32
            ring[i], ring[j] = ring[j], ring[i]
    axes = np.empty((3, 2 * n))
    span = 0.0
    for axis in range(3):
        for i in range(n):
            axes[axis, i] = axes[axis, n + i] = points[ring[i], axis]
        span += (axes[axis].max() - axes[axis].min()) ** 2
    # Bins are a power of two of the step wide. If they are no wider than it, one histogram serves L and the median.
    bins = min(_BINS, max(total, 256))
    width = step_m * 2.0 ** np.ceil(np.log2(max(np.sqrt(span) * (1.6 if radius_m else 1.01), step_m) / (bins * step_m)))
    counts, steps = np.zeros(bins + 2, np.int64), np.zeros(len(within) + 1, np.int64)
    slots = np.empty(n, np.uint32)
    sums = np.zeros(n)
    for offset, start in enumerate(range(0, total, n)):
        row = scratch[start : min(start + n, total)]
        _distances(axes[0], axes[1], axes[2], offset + 1, radius_m, row)
        for i in range(len(row)):
            sums[i] += row[i]
            slots[i] = np.int32(np.ceil(row[i] / width))
        for i in range(len(row)):
            counts[slots[i]] += 1
        if width > step_m:
            for distance in row:
                if distance < len(within) * step_m:
                    steps[int(np.ceil(distance / step_m))] += 1
    for slot in range(1, len(counts)):
        counts[slot] += counts[slot - 1]
    below = 0
    for k in range(len(within)):
        below += steps[k]
        if width > step_m:
            within[k] = below / total
        else:
            within[k] = counts[min(k * round(step_m / width), bins + 1)] / total
    return sums.sum() / total, _median(scratch[:total], counts, width)


@kernel
def _median(values: Floats, cumulative: Ints, width: float) -> float:
    """Return the exact median, from the few values near the histogram's middle bin. Overwrites `values`."""
    lower, upper = (len(values) - 1) // 2, len(values) // 2
    first = 0
    while cumulative[first] <= lower:
        first += 1
    last = first
    while cumulative[last] <= upper:
        last += 1
    middle, reach = (first + last - 1) / 2 * width, (last - first + 1.001) / 2 * width
    kept = 0
    for value in values:
        if abs(value - middle) <= reach and first <= np.ceil(value / width) <= last:
            values[kept] = value
            kept += 1
    before = cumulative[first - 1] if first else 0
    return middle_value(values[:kept], lower - before, upper - before)


@kernel
def middle_value(values: Floats, lower: int, upper: int) -> float:
    """Return the mean of the values of two equal or neighbouring ranks, by quickselect. Reorders `values`."""
    left, right = 0, len(values) - 1
    while left < right:
        pivot = values[upper]
        i, j = left, right
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        if j < upper:
            left = i
        if upper < i:
            right = j
    return float((values[upper] + values[: lower + 1].max()) / 2)


@kernel
def neighbours(points: Floats, radius_m: float) -> Floats:
    """Return three rows: the distances to each point's first, second and third nearest neighbour.

    The points must be sorted from south to north. Many points are cut into strips, each sorted from west to east, and
    the columns follow that order.
    """
    n = len(points)
    ordered = points.copy()
    along = np.empty(n)
    nearest = np.empty((3, n))
    if n <= _ONE_STRIP:
        size, axis = n, 0
    else:
        size, axis = int(2 * np.sqrt(n)), 1
        for start in range(0, n, size):
            # Written out, since assigning to a slice takes seconds to compile.
            for i, j in enumerate(np.argsort(points[start : start + size, 1])):
                for k in range(3):
                    ordered[start + i, k] = points[start + j, k]
                along[start + i] = points[start + j, 1]
    own = 0
    for i in range(n):
        own = i if i == own + size else own
        first, second, third = _three_nearest(
            ordered, axis, i, own, min(own + size, n), i - 1, i + 1, np.inf, np.inf, np.inf
        )
        for step in (-size, size):
            start = own + step
            near_edge = size - 1 if step < 0 else 0  # within another strip, the point nearest to this one's strip
            while 0 <= start < n and (points[start + near_edge, 0] - ordered[i, 0]) ** 2 < third:
                stop = min(start + size, n)
                at = start + int(np.searchsorted(along[start:stop], along[i]))
                first, second, third = _three_nearest(ordered, axis, i, start, stop, at - 1, at, first, second, third)
                start += step
        nearest[0, i], nearest[1, i], nearest[2, i] = np.sqrt(first), np.sqrt(second), np.sqrt(third)
    if radius_m:
        _chords_to_arcs(nearest.ravel(), radius_m)
    return nearest


@kernel
def _three_nearest(
    points: Floats, axis: int, i: int, start: int, stop: int, left: int, right: int, a: float, b: float, c: float
) -> tuple[float, float, float]:
    """Return the three least squared distances from point i, improving on a, b and c.

    It looks both ways from `left` and `right` until the gap on the axis rules out the rest.
    """
    x, y, z, own = points[i, 0], points[i, 1], points[i, 2], points[i, axis]
    while True:
        gap = np.inf
        for j in (left, right):
            if start <= j < stop:
                squared = (points[j, 0] - x) ** 2 + (points[j, 1] - y) ** 2 + (points[j, 2] - z) ** 2
                a, b, c = min(a, squared), min(b, max(a, squared)), min(c, max(b, squared))
                gap = min(gap, (points[j, axis] - own) ** 2)
        if gap >= c:
            return a, b, c
        left, right = left - 1, right + 1


@kernel
def hull_area(xy: Floats) -> float:
    """Return the area of the convex hull of points sorted from south to north, by Andrew's monotone chain."""
    n = len(xy)
    chain = np.empty((n, 2))
    doubled = 0.0
    for side in range(2):
        size = 0
        for step in range(n):
            i = n - 1 - step if side else step
            x, y = xy[i, 0] - xy[0, 0], xy[i, 1] - xy[0, 1]
            while size > 1:
                ax, ay = chain[size - 2, 0], chain[size - 2, 1]
                if (chain[size - 1, 0] - ax) * (y - ay) > (chain[size - 1, 1] - ay) * (x - ax):
                    break
                size -= 1
            chain[size, 0], chain[size, 1] = x, y
            size += 1
        for k in range(1, size):
            doubled += chain[k - 1, 0] * chain[k, 1] - chain[k, 0] * chain[k - 1, 1]
    return abs(doubled) / 2


@kernel
def standard_distance(points: Floats, radius_m: float) -> float:
    """Return the root mean square distance to the mean centre."""
    n = len(points)
    x, y, z = points[:, 0].sum() / n, points[:, 1].sum() / n, points[:, 2].sum() / n
    if radius_m:
        lift = radius_m / max(np.sqrt(x * x + y * y + z * z), 1e-9)
        x, y, z = x * lift, y * lift, z * lift
    total = 0.0
    for i in range(n):
        squared = (points[i, 0] - x) ** 2 + (points[i, 1] - y) ** 2 + (points[i, 2] - z) ** 2
        total += chord_to_arc(np.sqrt(squared), radius_m) ** 2
    return float(np.sqrt(total / n))


@kernel
def border_shares(points: Floats, edge_m: Floats, radius_m: float, step_m: float, budget: int, within: Floats) -> None:
    """Fill `within` with the border-corrected share of pairs within each number of steps.

    At each radius, that is the mean share of the pattern around the points that are at least so far from the edge, or
    NaN if none is. Past `budget` pairs, evenly spaced points stand for all as the centres.
    """
    n = len(points)
    found, centres = np.zeros(len(within)), np.zeros(len(within))
    counts = np.empty(len(within) + 1, np.int64)
    for i in range(0, n, max(1, n * n // (2 * budget))):
        counts[:] = 0
        for j in range(n):
            squared = (points[i, 0] - points[j, 0]) ** 2 + (points[i, 1] - points[j, 1]) ** 2
            distance = chord_to_arc(np.sqrt(squared + (points[i, 2] - points[j, 2]) ** 2), radius_m)
            counts[min(int(np.ceil(distance / step_m)), len(within))] += 1
        others = -1
        for k in range(len(within)):
            if edge_m[i] <= k * step_m:
                break
            others += counts[k]
            found[k] += others
            centres[k] += 1
    for k in range(len(within)):
        within[k] = found[k] / (centres[k] * n)
