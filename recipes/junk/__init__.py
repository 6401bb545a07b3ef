"""How the checks for junk of `segue filter` are trained."""
