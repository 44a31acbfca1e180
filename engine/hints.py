"""What a scenario may say about how it is shown."""

# For each hint: {value: tooltip}. Files store a choice by its position, so new ones go last.
CHOICES = {
    "shape": {
        "cube": "Bevelled cubes",
        "sphere": "Smooth spheres that touch their nearest neighbours",
        "dodecahedron": "Rhombic dodecahedra, which fill space on the FCC lattice",
        "points": "Blender's own points: spheres that take little memory, for a million cells and more",
        "object": "Any object of yours, fitted to the cell",
    },
    "colour": {
        "age": "How many generations a cell has lived",
        "kind": "What a cell belongs to: a still life, an oscillator, a glider, or something still active",
        "state": "How far a cell has decayed, under a multi-state rule",
        "neighbours": "How many live neighbours a cell has",
        "height": "How high a cell is",
        "part": "Which part of the seed a cell descends from",
    },
    "palette": {
        "ember": "Gold through rose to indigo",
        "lagoon": "Mint through turquoise to deep blue",
        "safe": "Colours that stay apart under colour blindness",
    },
    "look": {
        "studio": "Satin cells on a dark stage",
        "neon": "Glowing cells on black",
        "glass": "Tinted glass on a pale stage",
        "print": "Matt cells on white, for a figure",
    },
    "camera": {
        "orbit": "Circle the action, moving in and out to keep it large",
        "still": "Stand where the whole run can be seen",
        "follow": "Travel with a glider",
        "collision": "Watch from where every path is clear, move in, and slow time at the impact",
    },
    "guide": {
        "floor": "A floor that marks the lattice and catches shadows",
        "lattice": "Lattice points all around, which show motion in any direction",
        "cage": "A floor, and a frame around the space or the run",
        "none": "Only the cells",
    },
}
MAX_TRAILS = 200
