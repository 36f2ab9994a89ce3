find_library(CSV_LIBRARY csv REQUIRED)

gpubench_folder(input PUBLIC gpubench_core nlohmann_json::nlohmann_json PRIVATE ${CSV_LIBRARY})
