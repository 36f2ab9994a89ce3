gpubench_folder(ceiling PUBLIC gpubench_input gpubench_schemes)
gpubench_embed(ceiling cards.json legacy_rates.csv published_rates.csv rents.csv)
