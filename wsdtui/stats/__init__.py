"""Agreement, intervals, audit bounds, scores and splits. Plain values in and out."""
