"""The transportation problem, solved exactly. Numbers only: nothing here knows about text.

The solver is a network simplex for the dense bipartite case, in three stages (`simplex`):

1. `start`: a few Sinkhorn iterations guess the duals, and a spanning tree of tight arcs grows
   along the guess. On text, most of its arcs are already optimal.
2. `dual`: dual pivots drive out the negative flows. A pivot scans only the smaller side of a cut.
3. `primal`: primal pivots run until no arc has a negative reduced cost.

The first two work on a single-precision copy of the costs and only propose a basis. The third
works in double precision and alone decides when the answer is optimal; usually that takes it one
pass. Where the dual stage is slow (many ties, thousands of points in few dimensions), the primal
stage starts from a greedy basis and does the work itself.

`solving` reduces any problem to a balanced one, and `lopsided` shrinks one with very unequal sides.
"""
