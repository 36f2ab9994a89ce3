find_package(yaml-cpp REQUIRED)

gpubench_library(eval
  advice_json.cpp provenance.cpp tradeoff_json.cpp
  batch_timer.cpp cards.cpp ceiling.cpp checker.cpp comparison.cpp duration_guard.cpp json_input.cpp
  explanation.cpp layout.cpp measure.cpp power_log.cpp published.cpp record.cpp record_json.cpp sampler.cpp
  sampling.cpp summary.cpp table.cpp tuned.cpp tuner.cpp vectors.cpp warnings.cpp results.cpp
  input/answers.cpp input/authors_answers.cpp input/cells.cpp input/columns.cpp input/encoding.cpp
  input/hashcat.cpp input/hashcat_modes.cpp input/imports.cpp input/json_field.cpp input/json_stream.cpp
  input/numbers.cpp input/plan.cpp input/point.cpp input/record_reader.cpp input/remarks.cpp
  input/sheet.cpp input/text.cpp input/yaml_answers.cpp)
gpubench_embed(eval cards.json known_answers.jsonl published_rates.csv)
target_link_libraries(gpubench_eval PUBLIC gpubench_core PRIVATE nlohmann_json::nlohmann_json yaml-cpp)
# Nothing here is timed, and it builds faster so.
target_compile_options(gpubench_eval PRIVATE -Og)
# But every byte of a report's results goes through these, and every point of a grid.
set_source_files_properties(ceiling.cpp input/encoding.cpp input/json_stream.cpp input/text.cpp
                            PROPERTIES COMPILE_OPTIONS -O2)
