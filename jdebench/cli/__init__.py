"""The `jdebench` command: one module per subcommand, imported only when it runs."""
