find_package(yaml-cpp REQUIRED)

gpubench_folder(records PUBLIC gpubench_ceiling PRIVATE yaml-cpp)
gpubench_embed(records files/known_answers.jsonl)
