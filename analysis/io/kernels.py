"""Single passes over a long table's rows. Import this where it is used: it loads Numba."""

import numpy as np

from deadheat.analysis.compiled.jit import kernel

_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


@kernel
def factorize(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Codes for 64-bit patterns in order of appearance, and the first row with each.

    Tables have few times for their rows, so the hash table starts small enough to stay cached.
    """
    codes, bits = np.empty(len(values), np.int32), 8
    while True:
        bits += 4
        slots, firsts = np.full(2**bits, -1, np.int32), np.empty(2**bits // 2, np.intp)
        keys, count = np.empty(len(slots), np.uint64), 0
        shift, last_slot = np.uint64(64 - bits), np.uint64(len(slots) - 1)
        for row in range(len(values)):
            slot = (values[row] * _SCATTER) >> shift
            while slots[slot] >= 0 and keys[slot] != values[row]:
                slot = (slot + np.uint64(1)) & last_slot
            if slots[slot] < 0:
                if count == len(firsts):
                    break
                slots[slot], keys[slot], firsts[count] = count, values[row], row
                count += 1
            codes[row] = slots[slot]
        else:
            return codes, firsts[:count]


@kernel
def recode(codes: np.ndarray, new: np.ndarray) -> np.ndarray:
    """`new[codes]`, in place."""
    for row in range(len(codes)):
        codes[row] = new[np.uint32(codes[row])]
    return codes


@kernel
def spread(
    values: np.ndarray, slots: np.ndarray, ends: np.ndarray, runs: np.ndarray, grid: np.ndarray
) -> np.ndarray:
    """Fill a grid of NaNs, slots x forecasts, from runs of rows that each belong to one forecast.

    Without `slots`, a forecast's values fill its slots in turn. Marks those with two in one slot.
    """
    repeated, filled = np.zeros(grid.shape[1], np.bool_), np.zeros(grid.shape[1], np.intp)
    start = 0
    for run in range(len(runs)):
        forecast = runs[run]
        for row in range(start, ends[run]):
            slot = slots[row] if len(slots) else filled[forecast] + row - start
            if not np.isnan(values[row]):
                repeated[forecast] |= not np.isnan(grid[slot, forecast])
                grid[slot, forecast] = values[row]
        filled[forecast] += ends[run] - start
        start = ends[run]
    return repeated


@kernel
def unlike_texts(offsets: np.ndarray, words: np.ndarray, out: np.ndarray) -> None:
    """Whether each text of an Arrow array differs from the next. The last few always do.

    `words[i]` is the eight bytes from byte i, so that most names take one comparison or two.
    """
    for row in range(len(out)):
        first, second, end = np.uint64(offsets[row]), np.uint64(offsets[row + 1]), offsets[row + 2]
        width, last = second - first, second - first - np.uint64(8)
        if end - offsets[row + 1] != offsets[row + 1] - offsets[row] or end >= len(words):
            out[row] = True
        elif width < 8:
            mask = (np.uint64(1) << (np.uint64(8) * width)) - np.uint64(1)
            out[row] = (words[first] ^ words[second]) & mask != 0
        else:
            found = (words[first] ^ words[second]) | (words[first + last] ^ words[second + last])
            at = np.uint64(8)
            while at < last:
                found |= words[first + at] ^ words[second + at]
                at += np.uint64(8)
            out[row] = found != 0
