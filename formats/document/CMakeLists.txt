gpubench_folder(document PUBLIC gpubench_core)
gpubench_embed(document page.css)
