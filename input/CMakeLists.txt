gpubench_folder(input PUBLIC gpubench_core nlohmann_json::nlohmann_json)
