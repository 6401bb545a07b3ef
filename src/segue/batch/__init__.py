"""Many records at once: in order, in bounded memory, and with one bad record stopping nothing."""
