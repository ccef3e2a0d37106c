"""What a run is to do, and how its steps are called."""
