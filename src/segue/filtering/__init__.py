"""`segue filter`: score a corpus, choose the cut, and copy each record to its side of it."""
