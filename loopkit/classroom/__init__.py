"""Teaching live: `loopkit lab` keeps the room, while kernels draw it and phones vote in it."""
