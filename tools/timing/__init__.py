"""The timing model behind tools/sass-report, which results/timing-model/README.md describes."""
