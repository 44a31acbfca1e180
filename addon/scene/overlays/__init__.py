"""The rule card, the legend, the graph and the labels: one object that rides with the scene's camera.

Python draws them flat into its mesh, whenever the run changes. Nodes then choose what shows at the run's generation,
and hold that in the picture.
"""
