"""Documents as signatures over word vectors, and the distances between them.

A `Corpus` is a sparse matrix of weights, documents by words, with a vector for each word. To
compare a query with a corpus:

1. `ground` tabulates the distance from each query word to each corpus word. Queries share most of
   their words, so `sweep` works out each word's row once for many queries.
2. `residual` cancels the mass that the two documents have in common, which is exact because the
   ground distance is a metric, and hands what is left to the solver.
3. For nearest neighbours, `bounds` proves most documents too far away to need solving.

Ground distances are single precision, and a pair of words always gets the same bits. So results do
not depend on threads, batches or which side a document is on.
"""
