"""Running a pretrained model: option encodings, row layouts and compilation."""
