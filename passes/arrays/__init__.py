"""The array stage: fuses ops on whole tensors, and then gives the tensors buffers."""
