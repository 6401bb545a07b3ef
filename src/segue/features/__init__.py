"""Document -> tables that do not depend on the order of its sentences."""
