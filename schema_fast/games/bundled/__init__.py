"""The bundled games. Each folder holds a game's rules, its look on `arcengine`, and an example model."""
