"""The analyses. `data` is a pandas or polars frame, a NumPy array or a `Panel`, with a row for each date.

Besides its own options, each takes the `DataOptions`, and those that fit a VAR take the `ModelOptions`.
Each keyword goes by its name to the field of a Rust request, and a test compares their defaults.
"""
