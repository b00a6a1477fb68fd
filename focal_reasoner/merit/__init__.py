"""MERIt (Jiao, Guo, Song and Nie, 2022): contrastive pre-training on the paths between a text's entities."""
