"""Cross-validation and resampling: the Tune and Variance tabs."""
