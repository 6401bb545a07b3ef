"""Whether a reply follows from the turns before it."""
