"""The algorithms behind the models: arrays in, arrays out."""
