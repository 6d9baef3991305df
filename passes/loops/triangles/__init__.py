"""The passes that turn most of the work of a factorisation or a solve into matrix products.

| A nest that | Is the subject of |
|---|---|
| Goes row by row, with a sum for each element | `interchange`, which makes it go by columns |
| Goes by columns, with a sum for each element (*left-looking*) | `sums` |
| Updates all that remains after each pivot (*right-looking*) | `updates` |

None changes the order of any element's terms.
"""
