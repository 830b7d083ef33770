import tracemalloc


def peak_bytes(function, *args):
    """The most memory that Python and NumPy held at once during the call."""
    tracemalloc.start()
    function(*args)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
