"""Each strategy, alone, solves a made-up task of its kind, and its answer holds on a new input."""

import numpy as np
import pytest

from engine.proposers.requests import ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.search.grids import propose
from engine.search.grids.passes import PASSES, passes_for
from engine.search.grids.proposals import propose_with


def noise(rng, rows, columns, colours):
    return np.array([rng.choices(colours, k=columns) for _ in range(rows)])


def mirrored_tiles(rng):
    tile = noise(rng, 3, 3, range(5))
    return tile, np.block([[tile, tile[::-1]], [tile.T, tile]])


def hidden_patch(rng):
    quarter = noise(rng, 8, 8, range(1, 9))
    whole = np.block([[quarter, quarter[:, ::-1]], [quarter[::-1], quarter[::-1, ::-1]]])[2:, 1:]
    hidden, top, left = whole.copy(), rng.randint(0, 2), rng.randint(0, 3)
    hidden[top : top + 3, left : left + 3] = 9
    return hidden, whole[top : top + 3, left : left + 3]


def turned_crop(rng):
    patch, grid = noise(rng, 3, rng.randint(2, 4), range(1, 6)), np.zeros((9, 9), int)
    top = rng.randint(0, 5)
    grid[top : top + 3, 2 : 2 + patch.shape[1]] = patch
    return grid, np.rot90(patch)


def exclusive_or(rng):
    left, right = noise(rng, 5, 4, (0, 1)), noise(rng, 5, 4, (0, 1))
    return np.hstack([left * 6, np.full((5, 1), 5), right * 7]), (left ^ right) * 3


def counted_dots(rng):
    grid, count = np.zeros((8, 8), int), rng.randint(2, 7)
    for place in rng.sample(range(16), count):
        grid[place // 4 * 2, place % 4 * 2] = 4
    return grid, np.full((1, count), 2)


def below_the_mark(rng):
    grid, (r, c) = noise(rng, 12, 12, range(4)), (rng.randint(0, 7), rng.randint(0, 7))
    grid[r, c] = 8
    return grid, grid[r + 1 : r + 4, c : c + 4]


def beams_and_recolouring(rng):
    grid = np.zeros((10, 10), int)
    for column, colour in zip(rng.sample(range(10), 4), (1, 1, 2, 2)):
        grid[rng.randint(0, 7), column] = colour
    after = np.where(grid == 2, 7, grid)
    after[(np.cumsum(grid == 1, axis=0) > 0) & (grid == 0)] = 4
    return grid, after


def ring_round_the_middle(rng):
    grid, r, c, reach = np.zeros((15, 15), int), rng.randint(4, 10), rng.randint(4, 10), rng.randint(3, 4)
    grid[r, [c - reach, c + reach]] = 1
    after = grid.copy()
    for k in range(-14, 15):
        for y, x in ((r + k, c + k), (r + k, c - k)):
            if 0 <= y < 15 and 0 <= x < 15:
                after[y, x] = 3
    return grid, after


def shifted_blocks(rng):
    cells = np.pad(noise(rng, 4, 4, (0, 0, 2, 3)), ((0, 1), (0, 0)))
    cells[0, 0] = 2
    side = rng.randint(2, 4)

    def ruled(table):
        grid = np.kron(table, np.ones((side, side), int))
        grid[side - 1 :: side] = grid[:, side - 1 :: side] = 8
        return grid[:-1, :-1]

    return ruled(cells), ruled(np.where(np.roll(cells, 1, 0) == 2, 4, cells))


def flipped_cards(rng):
    grid, after = np.zeros((2, 12, 12), int)
    for top, left in ((0, rng.randint(0, 2)), (6, 7), (rng.randint(6, 7), 0)):
        card = noise(rng, 4, 4, (1, 2, 3))
        grid[top : top + 4, left : left + 4] = card
        after[top : top + 4, left : left + 4] = np.roll(card, 1, 1)
    return grid, after


def on_a_crowded_ground(rng):
    grid = noise(rng, 8, 8, (5, 5, 5, 0, 0, 2))
    return grid, np.array([sorted(row, key=lambda v: v != 5) for row in grid])


def falls_toward_the_wall(rng):
    grid = noise(rng, 7, 7, (0, 0, 0, 1, 2))
    grid[-1] = 8
    after = np.array([sorted(column, key=bool) for column in grid.T]).T
    turns = rng.randrange(4)
    return np.rot90(grid, turns), np.rot90(after, turns)


def shuffled_cells(rng):
    grid = noise(rng, 4, 4, range(10))
    return grid, grid[[1, 0, 3, 2]][:, [0, 2, 1, 3]]


def squares_fall(rng):
    grid, after = np.zeros((2, 12, 16), int)
    for lane, (rows, columns) in enumerate(rng.sample([(2, 2), (3, 3), (1, 3), (3, 2)], 4)):
        top, colour, lane = rng.randint(0, 7), rng.randint(1, 9), slice(4 * lane, 4 * lane + columns)
        grid[top : top + rows, lane] = colour
        after[slice(-rows, None) if rows == columns else slice(top, top + rows), lane] = colour
    return grid, after


def arrows_shoot(rng):
    def quarter():
        grid, top, left = np.zeros((7, 7), int), rng.randint(2, 4), rng.randint(1, 3)
        grid[top, left + 1] = grid[top + 1, left : left + 3] = rng.randint(1, 3)
        after, turns = grid.copy(), rng.choice((0, 2))
        after[:top, left + 1] = 4
        return np.rot90([grid, after], turns, (1, 2))

    return np.rot90(np.concatenate([quarter(), quarter()], axis=2), rng.randrange(4), (1, 2))


def sorted_runs(rng):
    runs = [
        [colour] * length + [0]
        for colour, length in zip(rng.sample(range(1, 10), 4), rng.sample(range(1, 7), 4))
    ]
    return np.hstack(runs)[None], np.hstack(sorted(runs, key=len))[None]


def dots_go_to_their_frames(rng):
    grid, after = np.zeros((2, 12, 15), int)
    for left, column, colour in zip((0, 8), rng.sample(range(1, 14, 4), 2), rng.sample(range(1, 10), 2)):
        top = rng.randint(0, 3)
        grid[top : top + 5, left : left + 7] = after[top : top + 5, left : left + 7] = np.pad(
            np.zeros((3, 5), int), 1, constant_values=colour
        )
        row = rng.randint(9, 11)
        grid[row, column] = after[top + 2, left + 3] = colour
        if left:
            grid[row, column - 1 : column + 2] = after[top + 2, left + 2 : left + 5] = colour
    return grid, after


def doubled_rows(rng):
    grid = noise(rng, rng.randint(5, 8), 6, (1, 2, 3))
    for row in rng.sample(range(len(grid)), 2):
        grid[row, rng.randrange(6)] = 5
    return grid, np.repeat(grid, 1 + (grid == 5).any(axis=1), axis=0)


def what_changed(rng):
    left = noise(rng, 5, 5, (1, 2, 3))
    right = np.where(noise(rng, 5, 5, (0, 0, 1)), left % 3 + 1, left)
    return np.hstack([left, np.full((5, 1), 8), right]), right * (left != right)


def unwound_string(rng):
    grid, r, c, beads = np.zeros((12, 12), int), 0, 0, [5, *rng.choices((1, 2, 3), k=rng.randint(7, 10))]
    for bead in beads:
        grid[r, c] = bead
        r, c = rng.choice(((r + 1, c), (r, c + 1)))
    return np.rot90(grid, rng.randrange(4)), np.array([beads])


def piece_fills_its_hole(rng):
    shapes = rng.sample([[[1, 1], [1, 0]], [[0, 1], [1, 1]], [[1, 1], [1, 1]], [[1, 0], [1, 1]]], 3)
    grid, after = np.zeros((2, 11, 12), int)
    left = rng.randint(1, 8)
    grid[:4] = after[:4] = 5
    for place, shape in zip(rng.sample(range(3), 3), shapes):
        piece, top = np.array(shape) * rng.randint(1, 4), rng.randint(6, 9)
        grid[top : top + 2, 4 * place : 4 * place + 2] = piece
        if shape is shapes[0]:
            grid[1:3, left : left + 2], after[1:3, left : left + 2] = (
                5 * (piece == 0),
                np.where(piece, piece, 5),
            )
        else:
            after[top : top + 2, 4 * place : 4 * place + 2] = piece
    return grid, after


def rings_send_rays(rng):
    grid, after = np.zeros((2, 12, 20), int)
    for lane, is_ring in enumerate(rng.sample([1, 1, 0, 0], 4)):
        top, (rows, columns) = rng.randint(0, 5), rng.choices((3, 4), k=2)
        grid[top : top + rows, 5 * lane : 5 * lane + columns] = rng.randint(1, 3)
        grid[top + 1, 5 * lane + 1] *= not is_ring
        after[top + rows :, 5 * lane : 5 * lane + columns] = 4 * is_ring
    return grid, grid + after


def joined_to_red(rng):
    """Three shapes each hang on a wire, and the wire of the wanted one ends in red."""
    grid, wanted = np.zeros((14, 17), int), None
    for left, end, colour in zip((0, 6, 12), rng.sample((2, 3, 3), 3), rng.sample((1, 4, 6, 8), 3)):
        rows, top = rng.randint(2, 3), rng.randint(0, 2)
        shape = np.full((rows, rng.randint(2, 4)), colour)
        shape[0, -1] = 0
        grid[top : top + rows, left : left + shape.shape[1]] = shape
        foot = rng.randint(9, 13)
        grid[top + rows : foot, left] = 5
        grid[foot, left] = end
        wanted = shape if end == 2 else wanted
    return grid, wanted


def flooded_after_mirroring(rng):
    grid, patch, (top, left) = np.zeros((10, 12), int), noise(rng, 3, 3, (0, 1, 1)), rng.sample(range(6), 2)
    patch[:, -1] = patch[1] = 1
    grid[top : top + 3, left : left + 3] = patch * rng.choice((4, 6, 8))
    after = grid.copy()
    after[top : top + 3, left + 3 : left + 6] = grid[top : top + 3, left : left + 3][:, ::-1]
    return grid, np.where(after, after, 3)


TASKS = {
    "in place": joined_to_red,
    "omissions": flooded_after_mirroring,
    "shuffles": shuffled_cells,
    "mosaics": mirrored_tiles,
    "repairs": hidden_patch,
    "chains": turned_crop,
    "verdicts": counted_dots,
    "windows": below_the_mark,
    "rules": beams_and_recolouring,
    "second effects": ring_round_the_middle,
    "blocks": shifted_blocks,
    "parts": flipped_cards,
    "backgrounds": on_a_crowded_ground,
    "turns": falls_toward_the_wall,
}


@pytest.mark.parametrize("strategy", TASKS)
def test_a_strategy_solves_a_task_of_its_kind(strategy, make_puzzle, run_source):
    puzzle, answer = make_puzzle(lambda rng: [grid.tolist() for grid in TASKS[strategy](rng)], examples=4)
    needed = (strategy, "rules") if strategy == "second effects" else (strategy,)
    passes = [entry for entry in PASSES if entry.strategy in needed and "normal" in entry.efforts]
    (best,) = propose_with(ProposalRequest(puzzle=puzzle), passes)
    assert all(run_source(best.source, example.input) == example.output for example in puzzle.examples)
    assert run_source(best.source, puzzle.test_inputs[0]) == answer


@pytest.mark.parametrize(
    ("task", "action"),
    [
        (squares_fall, "have a square box"),
        (arrows_shoot, "from the tip"),
        (sorted_runs, "sorting"),
        (dots_go_to_their_frames, "onto the centre"),
        (piece_fills_its_hole, "that has its shape"),
        (rings_send_rays, "each of the single-coloured shapes that lies"),
    ],
)
def test_a_rule_is_applied_to_each_object(task, action, make_puzzle, run_source):
    puzzle, answer = make_puzzle(lambda rng: [grid.tolist() for grid in task(rng)], examples=4)
    rounds = [each for each in passes_for(1, 1, "normal") if each.strategy in ("rules", "second effects")]
    (best,) = propose_with(ProposalRequest(puzzle=puzzle), rounds)
    assert run_source(best.source, puzzle.test_inputs[0]) == answer
    assert action in best.explanation


@pytest.mark.parametrize("task", [hidden_patch, exclusive_or, beams_and_recolouring])
def test_colours_and_orientation_make_no_difference(task, make_puzzle, run_source):
    colours = np.array([6, 0, 9, 8, 1, 2, 3, 5, 4, 7])
    puzzle, answer = make_puzzle(lambda rng: [colours[grid].T.tolist() for grid in task(rng)])
    (best,) = propose_with(ProposalRequest(puzzle=puzzle), passes_for(1, 1, "normal"))
    assert run_source(best.source, puzzle.test_inputs[0]) == answer


def drips(rng):
    grid, (first, second) = np.zeros((12, 14), int), (rng.randint(2, 4), rng.randint(9, 10))
    grid[0, [first, second]] = 2
    after, row = grid.copy(), rng.randint(3, 7)
    left, right = first - rng.randint(0, 1), first + rng.randint(0, 2)
    grid[row, left : right + 1] = after[row, left : right + 1] = 5
    after[:, second] = after[:row, first] = after[row - 1, left : right + 1] = 2
    after[row - 1 :, [left - 1, right + 1]] = 2
    return grid, after


def turns_at_posts(rng):
    grid, after = np.zeros((2, 14, 14), int)
    r, c, (down, across) = rng.randint(1, 4), 0, (0, 1)
    grid[r, c] = after[r, c] = 8
    for post in (3, 3, 0):
        for _ in range(rng.randint(4, 7) if post else c):
            after[(r := r + down), (c := c + across)] = 8
        if post:
            grid[r + down, c + across] = after[r + down, c + across] = post
            down, across = across, -down
    return grid, after


def zigzag(rng):
    grid = np.zeros((rng.randint(9, 14), rng.randint(3, 5)), int)
    grid[0, 0], after, last = 4, grid.copy(), grid.shape[1] - 1
    for r in range(len(grid)):
        after[r, last - abs(r % (2 * last) - last)] = 4
    return grid, after


def bars_by_key(rng):
    grid, after = np.zeros((2, 9, 13), int)
    grid[0, :3] = after[0, :3] = key = rng.sample((1, 2, 3, 4, 6, 7, 8), 3)
    for column, length in zip(range(0, 13, 3), rng.sample((1, 2, 3, 2, 3), 5)):
        rows = slice(top := rng.randint(2, 5), top + length)
        grid[rows, column], after[rows, column] = 5, key[length - 1]
    return grid, after


def shapes_in_key_order(rng):
    grid, after = np.zeros((2, 9, 14), int)
    grid[0, :3] = after[0, :3] = key = rng.sample((1, 2, 3, 4, 6, 7, 8), 3)
    for left, colour in zip((rng.randint(0, 2), 6, rng.randint(10, 11)), key):
        place = (
            slice(top := rng.randint(2, 5), top + rng.randint(1, 3)),
            slice(left, left + rng.randint(1, 3)),
        )
        grid[place], after[place] = 5, colour
    return grid, after


def broken_plate(rng):
    first, second = rng.sample(range(1, 10), 2)
    edge = np.array([1, 3, *rng.choices((1, 2, 3), k=rng.randint(1, 2))])
    plate, grid = np.where(np.arange(4) < edge[:, None], first, second), np.zeros((11, 11), int)
    for colour, top, left in zip((first, second), rng.sample((0, 6), 2), rng.sample((0, 6), 2)):
        grid[top : top + len(plate), left : left + 4] = plate * (plate == colour)
    return grid, plate


def next_frame(rng):
    frames, (down, across) = np.zeros((3, 7, 7), int), rng.choices((1, 2), k=2)
    for k, frame in enumerate(frames):
        frame[k * down, 0], frame[6, 1 + k * across] = 2, 3
    return np.hstack([frames[0], np.full((7, 1), 5), frames[1]]), frames[2]


def pile_of_sheets(rng):
    grid, colours = np.zeros((14, 14), int), rng.sample(range(1, 10), 3)
    for colour, (top, left) in zip(colours, ((3, 3), (0, 1), (1, rng.randint(3, 4)))):
        grid[top : top + rng.randint(5, 6) - (top == 1) * 2, left : left + 6] = colour
    return np.rot90(grid, rng.randrange(4)), np.array([colours[::-1]]).T


def spelled_out(rng):
    colours, grid = rng.sample(range(1, 10), 2), np.zeros((9, 9), int)
    shapes = rng.sample(
        [np.array(each) for each in ([[1, 1], [1, 0]], [[0, 1], [1, 1]], [[1, 0], [0, 1]])], 2
    )
    plan = np.array([[0, 1, rng.randrange(2)], rng.choices((0, 1), k=3)])
    grid[:2, :3] = np.take(colours, plan)
    grid[5:7, :2], grid[6:8, 5:7] = pictures = [shape * colour for shape, colour in zip(shapes, colours)]
    return grid, np.block([[pictures[v] for v in row] for row in plan])


@pytest.mark.parametrize(
    ("task", "effort", "rule"),
    [
        (doubled_rows, "quick", "with the rows that have grey doubled"),
        (what_changed, "quick", "is unlike another"),
        (unwound_string, "quick", "that starts at grey, in a row"),
        (drips, "normal", "sidestep obstacles both ways"),
        (turns_at_posts, "normal", "when blocked"),
        (zigzag, "normal", "bounce off other colours and the longer edges"),
        (bars_by_key, "normal", "counting from 1"),
        (shapes_in_key_order, "normal", "in the grey cells by distance from the left"),
        (broken_plate, "normal", "fitted together into a rectangle"),
        (next_frame, "normal", "comes next"),
        (pile_of_sheets, "normal", "from the top of their pile down"),
        (spelled_out, "normal", "each cell replaced"),
    ],
)
def test_a_rule_is_found_and_told(task, effort, rule, make_puzzle, run_source):
    puzzle, answer = make_puzzle(lambda rng: [grid.tolist() for grid in task(rng)], examples=4)
    (best,) = propose(ProposalRequest(puzzle=puzzle), effort)
    assert run_source(best.source, puzzle.test_inputs[0]) == answer
    assert rule in best.explanation


def test_black_is_tried_as_the_background_when_an_example_lacks_it(run_source):
    rows = [[4, 4, 6, 4, 4, 6, 4, 3], [6, 0, 0, 0, 4, 0, 6, 4, 4], [4, 0, 4, 6, 0, 0, 6, 0, 0, 3]]
    examples = [Example(input=[row], output=[sorted(row, key=bool)]) for row in rows]
    question = [6, 6, 6, 0, 6, 0, 0, 3, 3, 3, 4]
    puzzle = Puzzle(kind="grid", examples=examples, test_inputs=[[question]])
    (best,) = propose(ProposalRequest(puzzle=puzzle), "normal")
    assert run_source(best.source, [question]) == [sorted(question, key=bool)]
