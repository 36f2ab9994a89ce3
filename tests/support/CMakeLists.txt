add_library(test_support STATIC device_checks.cpp vectors.cpp)
gpubench_warnings(test_support)
target_compile_options(test_support PRIVATE -O0)
target_compile_definitions(test_support PRIVATE VECTORS_DIR="${PROJECT_SOURCE_DIR}/tests/vectors")
target_link_libraries(test_support PUBLIC gpubench_schemes GTest::gtest
                                   PRIVATE nlohmann_json::nlohmann_json)
