gpubench_folder(gpu PUBLIC gpubench_core)
gpubench_embed(gpu kernels/batch.cl kernels/stagger.cl kernels/probes.cl)
