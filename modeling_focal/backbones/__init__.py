"""Running a pretrained model: its families, option encodings and row layouts."""
