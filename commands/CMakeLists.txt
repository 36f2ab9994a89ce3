gpubench_folder(commands PUBLIC gpubench_report)
# `tune` times its calls in this library too.
add_dependencies(gpubench_commands lyra2)
