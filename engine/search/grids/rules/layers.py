"""The layers that rules may paint with: an effect applied to a part of the grid."""

from collections.abc import Iterator
from itertools import chain

from engine.search.grids.groupings import choices, panelings, usable
from engine.search.grids.problem import Problem
from engine.search.grids.rules.catalogue import AXES, Kind, Map, layer, number, opposite
from engine.search.grids.terms import GRID, Routine, Term
from engine.search.grids.vocabulary import (
    analogy,
    basics,
    drawing,
    features,
    measures,
    motion,
    objects,
    panels,
    relations,
    resizing,
    symmetry,
)
from engine.search.grids.vocabulary.basics import AROUND, DIAGONAL, STRAIGHT

BEAMS = (STRAIGHT, DIAGONAL, *(tuple(sorted((way, opposite(way)))) for way in AXES[:2]))
FEW_OBJECTS = 30
FEW_CELLS = 160


def parts_of(problem: Problem, source: Term, colours: list[Term | int]) -> list[tuple[Term, float]]:
    """The grid and the distinct parts of it that effects are tried on, with the cost of naming each."""
    costs = {source: 0.0}
    for colour in colours:
        costs[Term(basics.only_colour, source, colour)] = 0.5 if isinstance(colour, int) else 0.8
    costs[Term(basics.without_colour, source, Term(basics.ranked_colour, source, 0))] = 1.0
    for cut in (objects.pieces, objects.loose_clumps):
        for pick in (objects.highest, objects.lowest):
            choice = Term(pick, Term(cut, source), measures.size)
            costs[Term(objects.show, source, choice)] = 1.0
            costs[Term(objects.erase, source, choice)] = 1.3
    for colour in colours[:3]:
        costs.setdefault(Term(basics.without_colour, source, colour), 1.0)
    found = problem.distinct(costs)
    return [
        (part, costs[part]) for part in found if sum(map(bool, map(basics.count_cells, problem[part]))) > 1
    ]


def most_cells(problem: Problem, part: Term) -> int:
    return max(map(basics.count_cells, problem[part]))


def few(problem: Problem, groups: list[Term], most: int = FEW_OBJECTS) -> list[Term]:
    return [group for group in problem.distinct(groups) if max(map(len, problem[group])) <= most]


def drawings(problem: Problem, part: Term, cost: float) -> Iterator[Map]:
    """Lines, outlines and fillings that start from one part."""
    yield Map(part, 0.5 + cost, Kind.LAYER)
    for ways in (AROUND, STRAIGHT, DIAGONAL):
        yield layer(1.0 + cost, drawing.halo, part, ways)
    for beams in (*BEAMS, AROUND):
        yield layer(1.2 + cost, drawing.links, part, beams)
        yield layer(1.2 + cost, drawing.rays, part, beams)
    yield layer(1.6 + cost, drawing.prolong, part)
    yield layer(2.0 + cost, drawing.halo, Term(drawing.halo, part, AROUND), AROUND)
    for group in few(
        problem,
        [
            Term(cut, part)
            for cut in (objects.loose_pieces, objects.loose_clumps, objects.colour_groups, objects.clusters)
        ],
    ):
        yield from (layer(1.2 + cost + 0.3 * abs(m), drawing.boxes, part, group, m) for m in (0, 1, -1))
        yield from (layer(2.2 + cost, drawing.boxes, part, group, 0, share) for share in (1, 2))
        for effect in (drawing.outlines, drawing.centres, drawing.corner_rays, drawing.bridges):
            yield layer(1.6 + cost, effect, part, group)


def copies(problem: Problem, source: Term, part: Term, cost: float) -> Iterator[Map]:
    """One part shifted, mirrored or carried on."""
    if part != source:
        yield from (layer(1.4 + cost, basics.shift, part, way) for way in AROUND)
        yield from (layer(2.2 + cost, basics.shift, part, (2 * r, 2 * c)) for r, c in STRAIGHT)
        yield from (layer(1.4 + cost, turn, part) for turn in basics.TURNS[1:4])
    yield from (layer(1.6 + cost, step, part) for step in (drawing.repeat_rows, drawing.repeat_columns))
    yield from (layer(1.6 + cost, motion.fall, part, way) for way in STRAIGHT)
    yield layer(1.6 + cost, symmetry.continue_repeats, part)
    if most_cells(problem, part) > FEW_CELLS:
        return
    yield from (layer(1.6 + cost, symmetry.complete_symmetry, part, kind) for kind in range(5))
    if part != source:
        yield from (layer(1.6 + cost, symmetry.reflect_about, source, part, kind) for kind in range(5))
        yield layer(2.0 + cost, drawing.bounces, source, part)
    for group in few(problem, [Term(cut, part) for cut in (objects.whole, objects.loose_clumps)], 12):
        yield from (layer(1.5 + cost, objects.each, part, group, turn) for turn in basics.TURNS[1:])
        yield from (layer(2.0 + cost, motion.flip_over, part, group, way) for way in STRAIGHT)
        yield from (layer(2.2 + cost, motion.step_aside, part, group, way) for way in AROUND)
        yield from (layer(2.2 + cost, motion.march, part, group, way, 0) for way in AROUND)
        for kind in (2, 4) if group.function is objects.loose_clumps else ():
            yield layer(
                2.0 + cost,
                objects.in_boxes,
                part,
                group,
                2,
                Routine(Term(symmetry.complete_symmetry, GRID, kind)),
            )


def moves(problem: Problem, source: Term, parts: list[tuple[Term, float]]) -> Iterator[Map]:
    """The whole grid after the objects of one part have moved."""
    sparse = [(part, cost) for part, cost in parts if most_cells(problem, part) <= 2 * FEW_CELLS]
    for part, cost in [pair for pair in sparse if most_cells(problem, pair[0]) <= FEW_CELLS][:9]:
        for anchor, more in sparse[1:6]:
            yield layer(1.8 + cost + more, motion.centre_on, source, part, anchor)
            if part != anchor and most_cells(problem, anchor) <= 8:
                amounts = Term(features.everywhere, source, Term(basics.count_cells, anchor))
                whole = Term(objects.whole, part)
                yield from (
                    layer(2.0 + cost + more, motion.push, source, whole, w, amounts) for w in STRAIGHT
                )
        for group in few(problem, [Term(cut, part) for cut in (objects.loose_pieces, objects.loose_clumps)]):
            yield from (layer(1.4 + cost, motion.slide, source, group, way) for way in STRAIGHT)
            for magnet, more in [pair for pair in sparse[:6] if pair[0] != part]:
                both = cost + more
                yield layer(1.4 + both, motion.attract, source, group, magnet, 1)
                yield layer(1.8 + both, motion.trails, source, group, magnet)
                yield layer(2.0 + both, motion.flip_toward, source, group, magnet)
                if magnet == source:
                    yield layer(1.6 + both, motion.go_home, source, group)
                    yield layer(1.8 + both, motion.attract, source, group, magnet, -1)
                elif part == source:
                    yield from (layer(1.8 + both, motion.align, source, group, magnet, w) for w in STRAIGHT)


def stamps(problem: Problem, source: Term, colours: list[Term | int]) -> Iterator[Map]:
    """One object copied to where others point."""
    if most_cells(problem, source) > 2 * FEW_CELLS:
        return
    cuts = (objects.loose_clumps, objects.loose_pieces, objects.clusters)
    for group in few(problem, usable(problem, [Term(cut, source) for cut in cuts])):
        yield from (layer(1.8, drawing.pointers, source, group, sense) for sense in (1, -1))
        yield layer(2.0, motion.unfold, source, group)
        for step in (basics.swap_main_colours, basics.invert):
            yield layer(1.8, objects.each, source, group, step)
        yield from (
            layer(1.8, analogy.copy_alike, source, group, m) for m in (measures.shape, analogy.anything)
        )
        picks = [Term(objects.highest, group, measure) for measure in (measures.size, measures.variety)]
        for model in few(problem, [*picks, Term(objects.templates, group)], 5):
            if not all(problem[model]) or max(len(item) for items in problem[model] for item in items) > 60:
                continue
            yield from (layer(1.8, motion.stamp, source, model, group, tinted) for tinted in (0, 1))
            yield from (layer(2.2, motion.march_to, source, model, group, gap) for gap in (0, 1))
            for turns, scales in ((1, 1), (8, 1), (1, 4)) if most_cells(problem, source) <= FEW_CELLS else ():
                yield layer(2.0, motion.complete_copies, source, model, turns, scales)
    for colour in colours[:5]:
        marks = Term(objects.pieces, Term(basics.only_colour, source, colour))
        rest = Term(objects.loose_clumps, Term(basics.without_colour, source, colour))
        panel = Term(objects.lowest, Term(panels.panels, source), measures.size)
        if few(problem, [marks]):
            models = few(problem, [Term(objects.highest, rest, measures.size), panel], 4)
            yield from (layer(2.4, motion.stamp, source, model, marks, 0) for model in models)
        model = Term(
            objects.highest,
            Term(objects.loose_pieces, Term(basics.only_colour, source, colour)),
            measures.size,
        )
        if problem.run(model) and all(2 < len(items[0]) <= 25 for items in problem[model]):
            for ground in (0, Term(basics.ranked_colour, source, 0)):
                yield from (layer(2.6, motion.find_shape, source, model, ground, turns) for turns in (1, 8))


def panel_layers(problem: Problem, source: Term) -> Iterator[Map]:
    """Panels copied onto each other, and effects on the table that has one cell for each panel."""
    cuts = [*panelings(problem, source)[:2], Term(panels.squares, source)]
    for group in problem.distinct([*cuts, Term(objects.boxed, source, Term(objects.loose_clumps, source))]):
        if min(map(len, problem[group])) < 2 or max(map(len, problem[group])) > 150:
            continue
        patches = [Term(panels.stack, group), Term(panels.consensus, group)]
        patches += [Term(panels.nth, group, index) for index in (0, -1)]
        patches += [Term(objects.lift_out, choice) for choice in choices(problem, [group], True)[:10]]
        for place, patch in enumerate(problem.distinct(patches)):
            yield layer(1.5 + 0.1 * place, panels.in_each, source, group, patch)
            if place < 8:
                yield layer(2.0 + 0.1 * place, panels.spread, source, group, patch)
        table = Term(panels.summary, group, measures.main_colour)
        if problem.run(table):
            effects = [entry.term for entry in drawings(problem, table, 0)]
            effects += [Term(turn, table) for turn in basics.TURNS[1:4]]
            yield from (
                layer(2.2, panels.spread, source, group, effect) for effect in problem.distinct(effects)
            )


def patterns(problem: Problem, source: Term) -> Iterator[Map]:
    """The grid's content repeated over all of it."""
    size = Term(basics.height, source), Term(basics.width, source)
    for resize in (resizing.tile_to, resizing.continue_to, resizing.bounce_to, resizing.scale_to):
        yield layer(2.0, resize, Term(basics.crop, source), *size)
    yield layer(1.5, symmetry.smooth_repeats, source)
    yield layer(1.8, features.flood, source, source)
    yield from (layer(1.6, basics.roll, source, way) for way in STRAIGHT)
    up, left, right, down = (Term(features.edge_distance, source, way) for way in STRAIGHT)
    rings = Term(features.least, Term(features.least, up, down), Term(features.least, left, right))
    middle = Term(drawing.centres, source, Term(objects.whole, source))
    keys = [up, left, rings, *(Term(features.distance, middle, ways) for ways in (AROUND, STRAIGHT))]
    keys += [Term(merge, up, side) for merge in (features.total, features.greatest) for side in (left, right)]
    for key in keys:
        yield layer(1.8, analogy.fill_alike, source, key)
        yield from (layer(2.0, analogy.fill_cyclic, source, key, spaced) for spaced in (0, 1))
    yield layer(2.0, analogy.reverse_colours, source, rings)


def layer_maps(problem: Problem, source: Term, colours: list[Term | int], most_parts: int) -> Iterator[Map]:
    """The layers of every family that could bring about the kinds of change seen."""
    parts = parts_of(problem, source, colours)[:most_parts]
    changes = {
        pair
        for grids in zip(problem[source], problem.outputs)
        for pair in zip(*map(chain.from_iterable, grids))
        if pair[0] != pair[1]
    }
    adds, removes = any(not old for old, _ in changes), any(old for old, _ in changes)
    yield from patterns(problem, source)
    yield from panel_layers(problem, source)
    for place, (part, cost) in enumerate(parts):
        yield from drawings(problem, part, cost)
        if place < (8 if adds else 4):
            yield from copies(problem, source, part, cost)
    yield from stamps(problem, source, colours)
    if adds:
        yield from moves(problem, source, parts if removes else parts[:4])


def follow_ups(problem: Problem, entry: Map) -> Iterator[Map]:
    """A second effect, on a layer that already has to do with what changes."""
    part, cost = entry.term, entry.cost - 0.3
    yield from drawings(problem, part, cost)
    yield from (layer(1.2 + cost, features.seen, part, way) for way in AROUND)
    yield from (layer(1.2 + cost, basics.shift, part, way) for way in AROUND)
    yield from (layer(1.2 + cost, features.along, part, way, features.line_main) for way in AXES)
    yield from (number(1.2 + cost, features.count_around, part, ways) for ways in (AROUND, STRAIGHT))
    yield number(1.4 + cost, features.distance, part, AROUND)
    yield number(1.4 + cost, features.enclosed, part)
    for group in usable(problem, [Term(objects.pieces, part)]):
        for measure in (measures.size, measures.is_rectangle):
            yield number(1.4 + cost, relations.measured, part, group, measure)
        yield from (number(1.4 + cost, relations.ranked, part, group, measures.size, o) for o in (1, -1))
