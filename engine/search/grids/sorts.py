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

# Sets of objects.
CHANGING = Sort()  # some of which change
GROUP = Sort(None, {CHANGING: 0})  # all of the grid's, cut one way
PLAIN = Sort()  # changing, and each of one colour
BOXES = Sort()  # in whose bounding boxes a place may matter
SOLID = Sort()  # worth taking with all that is in their boxes
CONTAINERS = Sort()  # in which cells are worth counting
PANELS = Sort()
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
COLOUR = Sort(Kind.COLOUR)  # names a part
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

# Chains, which go from a picture to another of any size. The cheaper of two equal steps is kept.
PICTURE = Sort()
OBJECTS = Sort()  # all of a picture's
CHOSEN = Sort()
STEP = Sort()
RARE_STEP = Sort()  # tried only on the input, and on what is cut out of it
RESIZED = Sort()
CUT = Sort()  # out of chosen objects
DIGEST = Sort()  # of all the objects
LISTING = Sort()  # a digest in some order, which only a wide search tries
FINISH = Sort()  # keeps the size
