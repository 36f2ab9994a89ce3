gpubench_folder(advice PUBLIC gpubench_measure)
