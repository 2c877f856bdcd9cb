"""Games to play: those in the ARC toolkit's folders, and the bundled ones."""
