"""Library functions in plain Python, which the compiler compiles along with a model that uses them.

`heapq.py`'s `heappush` stands for `heapq.heappush`, and `chain__from_iterable` for `chain.from_iterable`.
Each must behave just as the original does. Raising NotImplementedError sends the step to CPython.
"""
