"""The recipes, installed as `focal_recipes` so that `focal-reasoner train NAME` finds them anywhere."""
