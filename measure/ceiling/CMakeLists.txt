gpubench_folder(ceiling PUBLIC gpubench_input gpubench_schemes)
gpubench_embed(ceiling cards.json published_rates.csv)
