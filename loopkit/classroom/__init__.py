"""Teaching live: `loopkit lab` holds the votes, kernels draw them, and phones send them."""
