"""One look for every figure. The colours are Okabe and Ito's, which survive colour blindness."""

import matplotlib as mpl
from cycler import cycler

BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#777777", "#222222"
PALETTE = [BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, GREY]

# A colour means the same thing in every lab.
DATA, MODEL, TRUTH, ERROR, HELD_OUT = BLUE, VERMILION, GREEN, GREY, ORANGE

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "axes.formatter.useoffset": False,
        "figure.figsize": (6.5, 3.8),
        "legend.fontsize": 9,
    }
)
