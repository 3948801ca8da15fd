"""A stored collection for exact search.

`store` keeps append-only columns in a folder, and commits a change by replacing one small file.
`contents` reads those columns as a `Corpus`, `writing` appends documents to them, and `index` is
what users call.
"""
