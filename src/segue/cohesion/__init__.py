"""The classic indices of cohesion. A folder named `indices` would hide `segue.indices`."""
