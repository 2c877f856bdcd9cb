"""The general part of every model that the learner writes.

The learner runs these modules, and also copies them into world_model.py. A statement that ends in
`# for FEATURE` is copied, with its block, only if the game has that feature.
"""
