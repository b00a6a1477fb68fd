"""What a run is asked to do: its flags, recipes and config overrides."""
