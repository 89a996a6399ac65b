"""From a family to a checked question: the catalogue, drawing, codes and workers."""
