"""The types of the values that primitives take and give. A value also counts as the wider sorts named."""

from engine.search.grids.declarations import Kind, Sort

# Maps, which give every cell a value. Rules are made of these.
COLOURS = Sort(Kind.COLOUR)
NUMBERS = Sort(Kind.NUMBER)
MASK = Sort(Kind.MASK)
LAYER = Sort(Kind.LAYER)
MAPS = (COLOURS, NUMBERS, MASK, LAYER)

# Maps that others are worked out from.
DISTANCE = Sort(Kind.NUMBER, {NUMBERS: 0})  # worth dividing by 2 or 3
TALLY = Sort(Kind.NUMBER, {NUMBERS: 0})  # worth ranking
KEY = Sort(Kind.NUMBER)  # cells with one key may belong together
POSITION = Sort(Kind.NUMBER, {KEY: 0, NUMBERS: 1.8})
VIEW = Sort(Kind.COLOUR, {COLOURS: 0})  # a colour along the row or column, worth comparing with another
SIGHT = Sort(Kind.LAYER, {LAYER: 0})  # lines through a colour

# The grid that is looked at, and parts of it, in their places.
SPARSE = Sort(Kind.LAYER)  # a part with few cells
SEEDS = Sort(Kind.LAYER)  # a part with very few, from which something grows
PART = Sort(Kind.LAYER, {SPARSE: 0, SEEDS: 0, LAYER: 0.5})
PORTION = Sort(Kind.LAYER, {PART: 0})  # a part that is not the whole
INK = Sort(Kind.LAYER, {PORTION: 0})  # the cells of one colour
LEAD = Sort(Kind.LAYER, {INK: 0})  # a layer that has to do with what changes, as the start of another
REST = Sort()  # the grid without a fixed colour, to read other colours off
OPEN = Sort()  # the grid, unless it is crowded
SCENE = Sort(None, {PART: 0, OPEN: 0})

# Small pictures.
MOTIF = Sort()  # the grid's content
PATCH = Sort()  # made from its panels
TABLE = Sort()  # a cell for each panel

# Chains, which go from a picture to another of any size.
PICTURE = Sort()  # to take a step from
CANVAS = Sort()  # one of the output's size
STEP = Sort()  # what a step makes
FINISH = Sort()  # what one makes of a canvas, keeping its size
PIECE = Sort(None, {STEP: 0})  # cut out of the grid
HEIGHT = Sort(Kind.NUMBER)  # of the output, as predicted
WIDTH = Sort(Kind.NUMBER)
TOTAL = Sort(Kind.NUMBER)  # a count that the output may report, or have as a side
PAINT = Sort(Kind.COLOUR)  # the only colour of each output
FEW = Sort()  # objects that are worth laying out anew
OBJECTS = Sort(None, {FEW: 0})  # the grid's or a part's, cut any way
SHAPES = Sort(None, {OBJECTS: 0})  # those of one colour
CHOSEN = Sort()  # some that all look alike
CHOICE = Sort(None, {CHOSEN: 0})

# Sets of objects.
CHANGING = Sort()  # some of which change
GROUP = Sort(None, {CHANGING: 0, OBJECTS: 0.5})  # all of the grid's, cut one way
PLAIN = Sort()  # changing, and each of one colour
BOXES = Sort()  # in whose bounding boxes a place may matter
SOLID = Sort()  # worth taking with all that is in their boxes
CONTAINERS = Sort()  # in which cells are worth counting
PANELS = Sort(None, {OBJECTS: 0.7})
PICKED = Sort()  # some panels
THINGS = Sort()  # all of an open grid's
OTHERS = Sort()  # those among which an object finds its partner
MODEL = Sort(None, {OTHERS: 0.2})  # a few small ones, to be copied
BODIES = Sort()  # all of the grid's, to select from
SELECTION = Sort()
EXTREME = Sort()  # the one that a colour is read off
FIGURES = Sort()  # a part's
SPRITES = Sort()  # a sparse part's, to be copied
MOVERS = Sort()  # a sparse part's, to be moved
TRACES = Sort()  # a lead's

# Rules for each object.
SUBJECTS = Sort()  # the objects that something is done to
PAIRS = Sort()  # each subject with its partner
AIMS = Sort()  # each subject with its direction
ACTION = Sort(Kind.LAYER)  # each subject with its image

# Single values.
COLOUR = Sort(Kind.COLOUR, {PAINT: 0.2})  # names a part
FIXED = Sort(Kind.COLOUR, {COLOUR: 0})  # one that most inputs have
SHADE = Sort(Kind.COLOUR, {COLOUR: 0.3})  # read off each grid
COUNT = Sort(Kind.NUMBER)
ROWS = Sort(Kind.NUMBER)
COLUMNS = Sort(Kind.NUMBER)

# Functions, as arguments of others.
AMOUNT = Sort(Kind.NUMBER)  # of an object
QUALITY = Sort(Kind.MASK)  # that an object has or lacks
HUE = Sort(Kind.COLOUR)  # of an object
ORDER = Sort(Kind.NUMBER)  # to rank objects by
CRITERION = Sort(Kind.NUMBER)  # to choose an object by
LIKENESS = Sort()  # that objects may share
EDIT = Sort()  # from grid to grid
