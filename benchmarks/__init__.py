"""Every published figure, by a command."""
