"""Real SDK clients, simulated or live, with a budget and a log of their exchanges."""
