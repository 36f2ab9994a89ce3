gpubench_folder(pebbling PUBLIC gpubench_core)
