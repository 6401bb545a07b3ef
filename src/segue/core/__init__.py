"""The plain, frozen types that every stage shares. Nothing here reads or writes."""
