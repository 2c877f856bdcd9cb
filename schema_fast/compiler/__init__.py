"""Python source -> IR -> types -> C++ -> cached library."""
