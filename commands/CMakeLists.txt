gpubench_folder(commands PUBLIC gpubench_report)
set(workers argon2_cffi_worker.py go_worker.go JvmWorker.java node_worker.cjs)
list(TRANSFORM workers PREPEND ../examples/workers/)
gpubench_embed(commands stacks.yaml ${workers})
# `tune` times its calls in this library too.
add_dependencies(gpubench_commands lyra2)
