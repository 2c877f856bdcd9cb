"""The `schema-fast` command: one module for each subcommand."""
