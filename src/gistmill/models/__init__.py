"""Each model's recipe: the steps that fit it, and those that apply it."""
