find_library(CSV_LIBRARY csv REQUIRED)
find_package(yaml-cpp REQUIRED)

gpubench_folder(input PUBLIC gpubench_core nlohmann_json::nlohmann_json PRIVATE ${CSV_LIBRARY} yaml-cpp)
