"""Drawing charts with matplotlib. Slow to import, so `engine.charts.export` loads it late."""
