"""The Schema method for ARC-AGI-3, with world models compiled to native code."""
