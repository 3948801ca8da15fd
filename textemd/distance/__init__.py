"""Documents as signatures over word vectors, and the distances between them.

A `Corpus` is a sparse matrix of weights, documents by words, with a vector for each word. To
compare a query with a corpus:

1. `residual` cancels the mass that the query and a document have in common, which is exact because
   the ground distance is a metric, and hands what is left to the solver.
2. `table` supplies the costs, working out each corpus word's distances to the query only once.
3. For nearest neighbours, `proximity` and `bounds` prove most documents too far away to need that.

`scan` is that loop for one query, and `sweep` spreads many over threads.

Ground distances are single precision, and a pair of words always gets the same bits. So results do
not depend on threads, batches or which side a document is on.
"""
