"""What checkpoints from earlier releases need."""

# What a stored config means if it lacks a field whose default has changed since.
FOCAL_FORMER_DEFAULTS = {"regulariser_weight": 0.5}
PLAIN_FORMER_DEFAULTS = {"pooling": "first"}

# Stored checkpoints of users' own architectures import the processor from this module. With their own copy of it, they
# would not find the graph builders that they have registered in the package.
FORMER_PROCESSOR_MODULE = "modeling_focal.processing_focal"


def lacks_packing(sizes: object) -> bool:
    """Say whether a batch's sizes come from the pipeline in such a checkpoint, which does not plan packed rows."""
    return not hasattr(sizes, "packed_views")
