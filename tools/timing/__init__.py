"""The timing model behind tools/sass-report. docs/timing-model.md describes it."""
